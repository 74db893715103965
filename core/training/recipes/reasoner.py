"""The reasoner: targets, aspects and opinions, from model-written steps.

A short second stage drills the hard rows, on which the first follows wording or SemEval's habits.
"""

import random
from collections.abc import Sequence
from functools import partial

from core.data import corpora, teaching
from core.data.rows import Sentence
from core.models.checkpoint import Checkpoint
from core.sentiment import prompts
from core.training import seq2seq, stages
from core.training.sampling import take
from core.training.seq2seq import Pair
from core.training.settings import Settings

DEFAULTS = Settings(base="google/flan-t5-large", learning_rate=7e-4, epochs=1.5)
ARCHITECTURE = seq2seq.ARCHITECTURE

_WITHOUT_ASPECT = 0.04
_EVERYDAY_TARGET_LISTS = 1500
_SEMEVAL_TARGET_LISTS = 1200
_HARD_TARGET_LISTS = 300
_REPLAYED = 1100
_DRILL_RATE = 1 / 3


def check(settings: Settings) -> dict[str, int]:
    stages.given("reasoner", settings)
    pairs, dev = _pairs(settings)
    return {"rows": len(pairs), "hard rows": len(_hard_pairs(settings)), "dev rows": len(dev)}


def train(settings: Settings) -> Checkpoint:
    pairs, dev = _pairs(settings)
    start = stages.first("reasoner", settings, partial(seq2seq.teach, "reasoner", pairs, dev))
    drill = _hard_pairs(settings) + take(pairs, settings, _REPLAYED)
    return seq2seq.teach("reasoner", drill, dev, settings, start, _DRILL_RATE)


def _hard_pairs(settings: Settings) -> list[Pair]:
    hard = teaching.sentences("hard")
    steps = [_steps(row, keep_aspect=True) for row in take(hard, settings)]
    return steps + take(_target_lists(hard), settings, _HARD_TARGET_LISTS)


def _pairs(settings: Settings) -> tuple[list[Pair], list[Pair]]:
    everyday = teaching.sentences("train")
    reviews = [row for row in semeval_with_steps() if is_taught(row)]
    rng = random.Random(settings.seed)
    pairs = [
        _steps(row, keep_aspect=rng.random() >= _WITHOUT_ASPECT)
        for row in take(everyday, settings) + take(reviews, settings)
    ]
    pairs += take(_target_lists(everyday), settings, _EVERYDAY_TARGET_LISTS)
    pairs += take(_target_lists(reviews), settings, _SEMEVAL_TARGET_LISTS)
    dev = [_steps(row, keep_aspect=True) for row in take(teaching.sentences("dev"), settings, 120)]
    return pairs, dev


def semeval_with_steps() -> list[Sentence]:
    """SemEval's train rows, each with the aspect and opinion written for it."""
    steps = teaching.semeval_steps()
    return [
        row.model_copy(update=dict(zip(("aspect", "opinion"), steps[row.id], strict=True)))
        for domain in corpora.SEMEVAL
        for row in corpora.semeval(domain, "train")
        if row.id in steps
    ]


def is_taught(row: Sentence) -> bool:
    """The other SemEval rows are kept back, so that level 3 meets the reasoner's real mistakes."""
    return corpora.share_of(row.text) >= 0.35


def _steps(row: Sentence, keep_aspect: bool) -> Pair:
    answer = prompts.answer(row.aspect or "" if keep_aspect else "", row.opinion or "")
    return Pair(prompts.question(row.text, row.target or ""), answer, row.label)


def _target_lists(rows: Sequence[Sentence]) -> list[Pair]:
    targets: dict[str, set[str]] = {}
    for row in rows:
        targets.setdefault(row.text, set()).update([row.target] if row.target else [])
    return [
        Pair(
            prompts.targets_question(text),
            prompts.targets_answer(sorted(sorted(found), key=text.find)),
        )
        for text, found in targets.items()
    ]
