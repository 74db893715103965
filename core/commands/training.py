"""`subtext train`."""

import importlib
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Recipe = Literal["reasoner", "polarity", "commonsense", "warmup", "emotion"]


def train(
    recipe: Annotated[Recipe, Argument(help="The checkpoint to train.")],
    out: Annotated[Path | None, Option(help="Where to write it.  [default: runs/RECIPE]")] = None,
    base: Annotated[str | None, Option(help="The base model, by name or folder.")] = None,
    epochs: float | None = None,
    learning_rate: float | None = None,
    seed: int | None = None,
    limit: Annotated[int | None, Option(help="Rows from each source, for a quick try.")] = None,
    checkpoint: Annotated[
        list[Path] | None, Option(help="A checkpoint that prepares the data, or the warm-up.")
    ] = None,
) -> None:
    """Trains a checkpoint. Run the same command again to go on after an interruption."""
    from core.models.checkpoint import read_manifest

    module = importlib.import_module(f"core.training.recipes.{recipe}")
    given = {
        "out": out or Path("runs", recipe),
        "base": base,
        "epochs": epochs,
        "learning_rate": learning_rate,
        "seed": seed,
        "limit": limit,
        "needs": {read_manifest(folder).role: folder for folder in checkpoint or ()},
    }
    changes = {name: value for name, value in given.items() if value is not None}
    print(module.train(module.DEFAULTS.checked(**dict(module.DEFAULTS) | changes)).folder)
