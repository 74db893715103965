"""COMET: ATOMIC's third-person events, and model-written first-person utterances."""

import re

from core.data import atomic, corpora, teaching
from core.data.atomic import Inference
from core.data.text import normalise
from core.emotion import ahead, commonsense, prompts
from core.models.checkpoint import Checkpoint
from core.models.shelf import Shelf
from core.training import processes, seq2seq
from core.training.sampling import take
from core.training.settings import Settings

DEFAULTS = Settings(base="google/flan-t5-base", learning_rate=1e-3, batch_tokens=640)
ARCHITECTURE = seq2seq.ARCHITECTURE

_ATOMIC_ROWS = 9000
# The bank is all utterances, so they are shown more often than events.
_UTTERANCE_REPEATS = 2


def check(settings: Settings) -> dict[str, int]:
    pairs, dev = _pairs(settings)
    return {"rows": len(pairs), "dev rows": len(dev)}


def train(settings: Settings) -> Checkpoint:
    checkpoint = seq2seq.teach("commonsense", *_pairs(settings), settings)
    processes.on_main(lambda: _infer_ahead(checkpoint, settings))
    return checkpoint


def _infer_ahead(checkpoint: Checkpoint, settings: Settings) -> None:
    texts = sorted(example.text for example in take(teaching.starter_bank(), settings))
    shelf = Shelf({"commonsense": checkpoint.folder})
    ahead.write(checkpoint, commonsense.infer(shelf, texts, remember=True))


def _pairs(settings: Settings) -> tuple[list[seq2seq.Pair], list[seq2seq.Pair]]:
    spoken = [
        Inference(text, relation, answer)
        for text, inferred in teaching.commonsense()
        for relation, answer in inferred
    ]
    spoken_dev = [row for row in spoken if corpora.share_of(row.event) < 0.04]
    spoken_train = [row for row in spoken if corpora.share_of(row.event) >= 0.04]
    rows = take(atomic.train_inferences(), settings, _ATOMIC_ROWS)
    rows += take(spoken_train, settings) * _UTTERANCE_REPEATS
    dev = take(atomic.dev_inferences(), settings, 200) + take(spoken_dev, settings)
    return list(map(_pair, rows)), list(map(_pair, dev))


def _pair(row: Inference) -> seq2seq.Pair:
    # ATOMIC's placeholders would otherwise turn up in answers about real utterances.
    answer = re.sub(r"\b(?:person ?)?[xyz]\b", "someone", normalise(row.answer).lower().rstrip("."))
    return seq2seq.Pair(prompts.commonsense_question(row.event, row.relation), answer)
