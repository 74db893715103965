"""M-GERC's ablations, as switches on MELD dev: python -m benchmarks.dialogue_ablations."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from safetensors.torch import load_file, save_file

from core import Run, Subtext
from core.models import adapter
from core.paths import CHECKPOINTS


def main(
    limit: Annotated[int | None, typer.Option(min=1, help="Dialogues. By default, all.")] = None,
) -> None:
    """Runs that are saved are not made again. `p` is McNemar's, against the first row."""
    print("| variant | weighted F1 | turns fixed | turns broken | p |")
    print("| --- " * 5 + "|")
    whole = None
    for variant, run in _runs(limit):
        whole = whole or run
        change, score = whole.compare(run), 100 * run.scores().iloc[0]["value"]
        counts = f"{len(change.fixed)} | {len(change.broke)} | {change.p_value:.2f}"
        print(f"| {variant} | {score:.1f} | {counts} |", flush=True)


def _runs(limit: int | None) -> Iterator[tuple[str, Run]]:
    def evaluate(subtext: Subtext, *off: str, top_k: int = 1) -> Run:
        off = (*off, "own_commonsense")
        return subtext.evaluate("meld", "dev", limit, blame=False, off=off, top_k=top_k)

    shipped = Subtext()
    yield "every step, k = 1, the starter bank", evaluate(shipped)
    for step in ("history", "topic", "retrieval", "commonsense"):
        yield f"no {step}", evaluate(shipped, step)
    yield "MELD's own bank", evaluate(Subtext(bank="meld"))
    with TemporaryDirectory() as folder:
        yield "no LoRA", evaluate(Subtext([_untaught(Path(folder))]))
    for top_k in range(2, 6):
        yield f"k = {top_k}", evaluate(shipped, top_k=top_k)


def _untaught(folder: Path) -> Path:
    """The shipped checkpoint with an adapter of zeros, which leaves the base as it is."""
    shutil.copytree(CHECKPOINTS / "emotion", folder, dirs_exist_ok=True)
    weights = load_file(CHECKPOINTS / "emotion" / adapter.WEIGHTS)
    save_file({name: 0 * weight for name, weight in weights.items()}, folder / adapter.WEIGHTS)
    return folder


if __name__ == "__main__":
    typer.run(main)
