"""`subtext train`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from core.commands import models, settings
lazy from core.models.checkpoint import read_manifest
lazy from core.training import processes
lazy from core.training.running import Training

Recipe = Literal["reasoner", "polarity", "commonsense", "warmup", "emotion", "tpisa", "mgerc"]


def train(
    recipe: Annotated[Recipe, Argument(help="A checkpoint of the app, or a paper's set-up.")],
    out: Annotated[
        Path | None, Option(help="Where to write it.  [default: runs/RECIPE, or runs/RECIPE-DATA]")
    ] = None,
    overwrite: settings.Overwrite = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Check data and settings, estimate memory, and stop.")
    ] = False,
    data: Annotated[Path | None, Option(help="Your own labelled sentences or dialogues.")] = None,
    base: Annotated[str | None, Option(help="The base model, by name or folder.")] = None,
    method: Annotated[
        Literal["lora", "int8", "qlora", "full"] | None,
        Option(help="What to train.  [default: lora]"),
    ] = None,
    rank: Annotated[int | None, Option(help="The adapter's rank.")] = None,
    epochs: float | None = None,
    learning_rate: float | None = None,
    batch_tokens: Annotated[int | None, Option(help="Tokens in a batch, with padding.")] = None,
    accumulation: Annotated[int | None, Option(help="Batches a step, in each process.")] = None,
    gradient_checkpointing: Annotated[
        bool | None, Option(help="Compute activations twice, to save memory.")
    ] = None,
    keep_best: Annotated[
        bool | None, Option(help="End on the save with the best dev loss.")
    ] = None,
    seed: int | None = None,
    seeds: Annotated[int, Option(min=1, help="Train this many, from --seed upwards.")] = 1,
    limit: Annotated[int | None, Option(help="Rows from each source, for a quick try.")] = None,
    corpora: Annotated[
        list[str] | None, Option("--corpus", help="A corpus to train on. Repeat it for several.")
    ] = None,
    alpha: Annotated[float | None, Option(help="The forecast's weight in the loss.")] = None,
    window: settings.Window = None,
    top_k: Annotated[int | None, Option(help="Retrieved examples in a prompt.")] = None,
    same_label: Annotated[
        bool | None, Option(help="Retrieve from a training turn's own label, as the paper does.")
    ] = None,
    warm_up: Annotated[bool | None, Option(help="Run M-GERC's first stage.")] = None,
    checkpoint: Annotated[
        list[Path] | None, Option(help="A checkpoint that prepares the data, or a first stage.")
    ] = None,
    embedder: models.Embedder = None,
    endpoint: models.EndpointUrl = None,
    endpoint_model: models.EndpointModel = None,
    endpoint_timeout: Annotated[int | None, models.ENDPOINT_TIMEOUT] = None,
) -> None:
    """Trains a checkpoint. Run the same command again to go on after an interruption."""
    # Every other option has the name of what it sets, and None leaves that to the recipe.
    given = {
        name: value
        for name, value in locals().items()
        if value is not None and name not in ("dry_run", "checkpoint", "embedder")
    }
    needs = {read_manifest(folder).role: folder for folder in checkpoint or ()}
    training = Training(**given, needs=needs | ({"embedder": embedder} if embedder else {}))
    report = training.describe() if dry_run else training.run()
    processes.on_main(lambda: print(report))
