"""What int8 and bf16 cost against fp32 on the dev sets: python -m benchmarks.precision [CORPUS]."""

import os
from typing import Annotated
from unittest import mock

import typer

from core import Run, Subtext
from core.emotion import ahead
from core.models.seq2seq import Seq2Seq
from core.paths import cache_folder

# The rows taken from each dev set.
CORPORA = {"everyday-sentences": None, "semeval14": 300, "everyday-dialogues": None, "meld": None}


def main(corpora: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Resumes. The fp32 models take 4 GB in the cache's `fp32` folder, which can be deleted."""
    print("| dev set | verdicts | the same | metric | default | fp32 |")
    print("| --- " * 6 + "|")
    for corpus in corpora or CORPORA:
        fast = Subtext().evaluate(corpus, "dev", CORPORA[corpus], blame=False, **_options(corpus))
        exact = _in_fp32(corpus)
        same = (fast.frame["label"] == exact.frame["label"]).sum()
        ours, theirs = fast.scores().iloc[0], exact.scores().iloc[0]
        scores = (f"{100 * score['value']:.1f}" for score in (ours, theirs))
        cells = corpus, len(fast), same, ours["metric"], *scores
        print("|", *(f"{cell} |" for cell in cells), flush=True)


def _in_fp32(corpus: str) -> Run:
    """With folders of its own, and nothing that an int8 model inferred ahead."""
    folder = str(cache_folder() / "fp32")
    settings = {"SUBTEXT_PRECISION": "fp32", "SUBTEXT_CACHE": folder, "SUBTEXT_RUNS": folder}
    with mock.patch.dict(os.environ, settings), mock.patch.object(ahead, "read", return_value={}):
        subtext, role = Subtext(), "commonsense" if _options(corpus) else "reasoner"
        setattr(subtext.shelf, role, Seq2Seq(subtext.shelf.checkpoint(role), "float32"))
        return subtext.evaluate(corpus, "dev", CORPORA[corpus], blame=False, **_options(corpus))


def _options(corpus: str) -> dict[str, tuple[str, ...]]:
    """A turn's own commonsense changes no verdict."""
    return {"off": ("own_commonsense",)} if corpus in ("everyday-dialogues", "meld") else {}


if __name__ == "__main__":
    typer.run(main)
