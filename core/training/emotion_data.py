"""Which dialogues M-GERC's second stage learns from, and which bank each retrieves from."""

import random
from typing import NamedTuple

from core.data import corpora, splits, teaching
from core.data.rows import Dialogue
from core.emotion.conventions import CONVENTIONS, EVERYDAY, Conventions, own_conventions
from core.emotion.retrieval import Bank, examples_of
from core.errors import InputError
from core.models.causal import CausalModel
from core.models.shelf import Shelf
from core.models.trees import Tree
from core.training import own_data
from core.training.emotion_trees import TreeWriter
from core.training.recipes import warmup
from core.training.sampling import take
from core.training.settings import EmotionSettings

# The share of turns that are also taught with their steps, which cost ten times the bare question.
_REASONED = {"everyday": 0.65, "meld": 0.22, "emorynlp": 0.07, "dailydialog": 0.07}
_CORPUS_DIALOGUES = 1100
_CORPUS_DEV_DIALOGUES = 10

Trees = tuple[list[Tree], list[Tree]]


class Source(NamedTuple):
    conventions: Conventions
    train: list[Dialogue]
    dev: list[Dialogue]
    reasoned: float = 1


def sources(settings: EmotionSettings, sampled: bool) -> list[Source]:
    """The researcher's file first. `sampled` takes only as much of a corpus as a CPU can afford."""
    found = []
    if settings.data:
        train, dev = own_data.dialogues(settings.data.path)
        labels = sorted({example.label for example in examples_of(train + dev)})
        if len(labels) < 2:
            raise InputError(f"{settings.data.path.name} has one label. Training needs two.")
        conventions = _windowed(own_conventions(labels), settings)
        found.append(Source(conventions, take(train, settings), take(dev, settings)))
    most, most_dev = (_CORPUS_DIALOGUES, _CORPUS_DEV_DIALOGUES) if sampled else (None, None)
    return found + [
        Source(
            _windowed(CONVENTIONS[corpus], settings),
            take(splits.clean_train(corpus, settings.corpora), settings, most),
            take(corpora.DIALOGUE_CORPORA[corpus]("dev"), settings, most_dev),
            _REASONED[corpus] if sampled else 1,
        )
        for corpus in dict.fromkeys(settings.corpora)
    ]


def for_the_app(settings: EmotionSettings, found: list[Source], topics: CausalModel) -> Trees:
    """Everyday dialogues too, and half of each source with the starter bank, the app's default."""
    shelf = Shelf(settings.needs)
    starter = Bank("starter", take(teaching.starter_bank(), settings), shelf.embedder)
    writer, everyday = TreeWriter(topics, shelf, settings), _windowed(EVERYDAY, settings)
    trees = writer.trees(
        take(teaching.dialogues("train"), settings), everyday, starter, _REASONED[EVERYDAY.name]
    )
    trees += writer.ambiguous_trees(take(teaching.ambiguous_turns("train"), settings))
    dev = []
    # A researcher's best save is chosen on their own rows.
    if not settings.data:
        dev += writer.dev_trees(take(teaching.dialogues("dev"), settings, 15), everyday, starter)
    for conventions, train, held_out, reasoned in found:
        own = Bank(conventions.name, examples_of(train), shelf.embedder)
        trees += writer.trees(train[0::2], conventions, own, reasoned)
        trees += writer.trees(train[1::2], conventions, starter, reasoned)
        dev += writer.dev_trees(held_out, conventions, own)
    return trees, dev


def as_published(settings: EmotionSettings, found: list[Source], topics: CausalModel) -> Trees:
    """Each source with its own bank. Written topics are replayed, since no corpus has any."""
    shelf = Shelf(settings.needs)
    writer = TreeWriter(topics, shelf, settings)
    written = take(teaching.dialogues("train"), settings)
    trees, dev = warmup.topic_trees(written, random.Random(settings.seed)), []
    for conventions, train, held_out, reasoned in found:
        own = Bank(conventions.name, examples_of(train), shelf.embedder)
        trees += writer.trees(train, conventions, own, reasoned)
        dev += writer.dev_trees(held_out, conventions, own)
    return trees, dev


def _windowed(conventions: Conventions, settings: EmotionSettings) -> Conventions:
    return conventions._replace(window=settings.window or conventions.window)
