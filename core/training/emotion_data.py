"""Which dialogues M-GERC's second stage learns from, and which bank each retrieves from."""

import random
from collections.abc import Mapping
from typing import NamedTuple

from core.data import corpora, splits, teaching
from core.data.rows import Dialogue, examples_of
from core.emotion.conventions import CONVENTIONS, EVERYDAY, Conventions, own_conventions
from core.emotion.retrieval import Bank
from core.errors import InputError
from core.models.causal import CausalModel
from core.models.shelf import Shelf
from core.models.trees import Tree
from core.training import own_data
from core.training.emotion_trees import TreeWriter, balanced
from core.training.recipes import warmup
from core.training.sampling import take
from core.training.settings import EmotionSettings

_CORPUS_DEV_DIALOGUES = 10

Trees = tuple[list[Tree], list[Tree]]


class Portion(NamedTuple):
    """How much of a set of dialogues a CPU can afford."""

    dialogues: int | None = None
    reasoned: float = 1
    """The share of turns also taught with their steps, which cost ten times the bare question."""
    balance: float = 0
    """From 0 to 1, how far rare labels are weighed up to the common ones."""


class Round(NamedTuple):
    everyday: Mapping[str, Portion]
    """By split."""
    corpora: Mapping[str, Portion]
    rate: float = 1
    """The share of the run's learning rate."""
    seed_offset: int = 0
    """Another seed draws other dialogues, and gives other turns their steps."""

    def written(self, settings: EmotionSettings) -> dict[str, list[Dialogue]]:
        return {
            split: take(teaching.dialogues(split), settings, portion.dialogues)
            for split, portion in self.everyday.items()
        }


FIRST_ROUND = Round(
    {"train": Portion(reasoned=0.65)},
    {
        "meld": Portion(1100, 0.22),
        "emorynlp": Portion(1100, 0.07),
        "dailydialog": Portion(1100, 0.07),
    },
)
SECOND_ROUND = Round(
    {"hard": Portion(reasoned=0.6), "train": Portion(150, 0.6)},
    {
        "meld": Portion(1100, 0.15, 0.2),
        "emorynlp": Portion(400, 0.06, 0.2),
        "dailydialog": Portion(700, 0.06, 0.3),
    },
    rate=0.7,
    seed_offset=1,
)


class Source(NamedTuple):
    conventions: Conventions
    train: list[Dialogue]
    dev: list[Dialogue]
    portion: Portion = Portion()


def sources(settings: EmotionSettings, plan: Round | None) -> list[Source]:
    """The researcher's file first. Without a plan, each corpus is taken whole."""
    found = []
    if settings.data:
        train, dev = own_data.dialogues(settings.data.path)
        labels = sorted({example.label for example in examples_of(train + dev)})
        if len(labels) < 2:
            raise InputError(f"{settings.data.path.name} has one label. Training needs two.")
        conventions = _windowed(own_conventions(labels), settings)
        found.append(Source(conventions, take(train, settings), take(dev, settings)))
    for corpus in dict.fromkeys(settings.corpora):
        portion = plan.corpora[corpus] if plan else Portion()
        train = take(splits.clean_train(corpus, settings.corpora), settings, portion.dialogues)
        dev = corpora.DIALOGUE_CORPORA[corpus]("dev")
        dev = take(dev, settings, _CORPUS_DEV_DIALOGUES if plan else None)
        found.append(Source(_windowed(CONVENTIONS[corpus], settings), train, dev, portion))
    return found


def for_the_app(
    settings: EmotionSettings, plan: Round, found: list[Source], topics: CausalModel
) -> Trees:
    """Everyday dialogues too, and half of each source with the starter bank, the app's default."""
    shelf = Shelf(settings.needs)
    starter = Bank("starter", take(teaching.starter_bank(), settings), shelf.embedder)
    writer, everyday = TreeWriter(topics, shelf, settings), _windowed(EVERYDAY, settings)
    trees = []
    for split, written in plan.written(settings).items():
        trees += writer.trees(written, everyday, starter, plan.everyday[split].reasoned)
    trees += writer.ambiguous_trees(take(teaching.ambiguous_turns("train"), settings))
    dev = []
    # A researcher's best save is chosen on their own rows.
    if not settings.data:
        dev += writer.dev_trees(take(teaching.dialogues("dev"), settings, 15), everyday, starter)
    for conventions, train, held_out, portion in found:
        own = Bank(conventions.name, examples_of(train), shelf.embedder)
        halves = writer.trees(train[0::2], conventions, own, portion.reasoned)
        halves += writer.trees(train[1::2], conventions, starter, portion.reasoned)
        trees += balanced(halves, portion.balance)
        dev += writer.dev_trees(held_out, conventions, own)
    return trees, dev


def as_published(settings: EmotionSettings, found: list[Source], topics: CausalModel) -> Trees:
    """Each source with its own bank. Written topics are replayed, since no corpus has any."""
    shelf = Shelf(settings.needs)
    writer = TreeWriter(topics, shelf, settings)
    written = take(teaching.dialogues("train"), settings)
    trees, dev = warmup.topic_trees(written, random.Random(settings.seed)), []
    for conventions, train, held_out, _ in found:
        own = Bank(conventions.name, examples_of(train), shelf.embedder)
        trees += writer.trees(train, conventions, own, reasoned=1)
        dev += writer.dev_trees(held_out, conventions, own)
    return trees, dev


def _windowed(conventions: Conventions, settings: EmotionSettings) -> Conventions:
    return conventions._replace(window=settings.window or conventions.window)
