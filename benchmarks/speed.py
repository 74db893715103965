"""Subtext beside the peers' loops, on the same weights, inputs and threads.

python -m benchmarks.speed [--work NAME] [--rows N]
"""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from unittest import mock

import torch
import typer

from benchmarks import gpu_check
from benchmarks.peers import InstructErc, PerTurnTraining, Thor
from core.api import Subtext
from core.commands.models import with_models
from core.data import corpora, teaching
from core.data.rows import Dialogue, Sentence
from core.emotion import banks
from core.emotion.conventions import CONVENTIONS
from core.emotion.options import DialogueOptions
from core.models import device, loading, store
from core.sentiment.options import SentenceOptions
from core.training import causal, trainee
from core.training.emotion_trees import TreeWriter, is_verdict
from core.training.recipes import emotion

MELD = CONVENTIONS["meld"]
# Subtext's seconds, then the loop's in each precision.
Seconds = Iterator[float]


@with_models
def main(
    subtext: Subtext,
    work: Annotated[list[str] | None, typer.Option(help="Repeatable. By default, all.")] = None,
    rows: Annotated[int, typer.Option(min=1, help="Sentences or turns for a slow side.")] = 64,
) -> None:
    precisions = list(dict.fromkeys([torch.float32, device.dtype()]))
    names = [str(dtype).removeprefix("torch.") for dtype in precisions]
    capability = torch.backends.cpu.get_cpu_capability()
    print(f"{device.device().type}, {capability}, {torch.get_num_threads()} threads\n")
    print("| work | Subtext, s |", *(f"{name} loop, s | ratio |" for name in names))
    print("| --- " * (2 + 2 * len(names)) + "|")
    # An empty store, so that nothing is had from an earlier run.
    with TemporaryDirectory() as folder, _store_in(folder):
        for name in work or WORK:
            what, measure = WORK[name]
            ours, *theirs = measure(subtext, precisions, rows)
            cells = (f"{seconds:.3g} | {seconds / ours:.1f} |" for seconds in theirs)
            print(f"| {what} | {ours:.3g} |", *cells, flush=True)


def one_sentence(subtext: Subtext, precisions: Sequence[torch.dtype], rows: int) -> Seconds:
    calls = [[row] for row in _sentences()[: 1 + max(1, rows // 8)]]
    yield _a_call(partial(subtext.sentiment.read, options=SentenceOptions()), calls)
    for dtype in precisions:
        yield _a_call(Thor(subtext.shelf, dtype).read, calls)


def many_sentences(subtext: Subtext, precisions: Sequence[torch.dtype], rows: int) -> Seconds:
    warm_up, *sample = _sentences()[: 1 + rows]
    calls = [[warm_up], sample]
    yield _a_call(partial(subtext.sentiment.read, options=SentenceOptions()), calls) / rows
    for dtype in precisions:
        yield _a_call(Thor(subtext.shelf, dtype).read, calls) / rows


def one_dialogue(subtext: Subtext, precisions: Sequence[torch.dtype], rows: int) -> Seconds:
    longest = sorted(_meld("dev"), key=lambda each: -len(each.turns))[: max(1, rows // 32)]
    calls = [[Dialogue(turns=each.turns[:12])] for each in longest]
    yield from _dialogues(subtext, precisions, calls)


def many_dialogues(subtext: Subtext, precisions: Sequence[torch.dtype], rows: int) -> Seconds:
    sample = _about(rows, _meld("test"))
    return (seconds / _turns(sample) for seconds in _dialogues(subtext, precisions, [sample]))


def training(subtext: Subtext, precisions: Sequence[torch.dtype], rows: int) -> Seconds:
    """Every turn with its steps, and its forecast as often as the recipe pays for one."""
    sample, shelf = _about(rows // 2, _meld("train")), subtext.shelf
    folder = shelf.checkpoint("emotion").base_folder()
    settings = emotion.DEFAULTS.model_copy(update={"base": str(folder)})
    bank, tokenizer = banks.open_bank(banks.STARTER, shelf, ()), loading.load_tokenizer(folder)
    trees = TreeWriter(shelf.emotion, shelf, settings).trees(sample, MELD, bank, reasoned=1)
    model = trainee.load(settings, causal.ARCHITECTURE)
    yield gpu_check.train(model, tokenizer, trees, settings).seconds / _turns(sample)

    main, forecasts = InstructErc(shelf, device.dtype()).prompts(sample, MELD)
    paid = sum(not is_verdict(branch) for tree in trees for branch in tree.branches)
    labels = [turn.label for dialogue in sample for turn in dialogue.turns]
    texts = [f"{prompt} {label}" for prompt, label in zip(main, labels, strict=True)]
    texts += map("{} {}".format, forecasts[:paid], labels, strict=False)
    for dtype in precisions:
        loop = PerTurnTraining(settings, tokenizer, dtype)
        yield _a_call(loop.train, [texts[:1], texts]) / _turns(sample)


WORK = {
    "sentence": ("one sentence, five samples", one_sentence),
    "sentences": ("a sentence in a batch", many_sentences),
    "dialogue": ("a 12-turn dialogue", one_dialogue),
    "meld": ("a turn of MELD test", many_dialogues),
    "training": ("a turn of emotion training", training),
}


def _dialogues(subtext: Subtext, precisions: Sequence[torch.dtype], calls: list[Any]) -> Seconds:
    calls = [[Dialogue(turns=_meld("train")[0].turns[:2])], *calls]
    yield _a_call(partial(subtext.emotion.read, options=DialogueOptions(conventions="meld")), calls)
    for dtype in precisions:
        yield _a_call(partial(InstructErc(subtext.shelf, dtype).read, conventions=MELD), calls)


def _a_call(read: Callable[[Any], object], calls: Sequence[Any]) -> float:
    """The mean seconds of the calls after the first, which loads and warms the models."""
    read(calls[0])
    began = time.perf_counter()
    for rows in calls[1:]:
        read(rows)
    return (time.perf_counter() - began) / (len(calls) - 1)


def _sentences() -> list[Sentence]:
    rows = [Sentence(text=row.text, target=row.target) for row in teaching.sentences("test")]
    return _shuffled([row for row in rows if row.target])


def _meld(split: str) -> list[Dialogue]:
    return _shuffled(corpora.DIALOGUE_CORPORA["meld"](split))


def _shuffled(rows: list[Any]) -> list[Any]:
    return random.Random(0).sample(rows, len(rows))


def _about(turns: int, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    sample = [dialogues[0]]
    while _turns(sample) < turns and len(sample) < len(dialogues):
        sample.append(dialogues[len(sample)])
    return sample


def _turns(dialogues: Sequence[Dialogue]) -> int:
    return sum(len(dialogue.turns) for dialogue in dialogues)


def _store_in(folder: str) -> Any:
    return mock.patch.object(store, "cache_folder", lambda: Path(folder))


if __name__ == "__main__":
    typer.run(main)
