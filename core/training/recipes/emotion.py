"""M-GERC's second stage: each turn's emotion, jointly with a forecast of it from the topic."""

from pydantic import Field
from transformers import AutoModelForCausalLM

from core.data import corpora, splits, teaching
from core.emotion.conventions import CONVENTIONS, EVERYDAY
from core.emotion.retrieval import Bank, examples_of
from core.models import hub, loading
from core.models.causal import CausalModel
from core.models.checkpoint import Checkpoint
from core.models.packer import Packer
from core.models.shelf import Shelf
from core.models.trees import Tree
from core.training import causal, loop
from core.training.emotion_trees import TreeWriter
from core.training.recipes import warmup
from core.training.sampling import take
from core.training.settings import Settings


class EmotionSettings(Settings):
    corpora: tuple[str, ...] = ("meld",)
    alpha: float = Field(default=0.1, ge=0)
    """The weight of the forecast in the joint loss."""


DEFAULTS = EmotionSettings(base=warmup.DEFAULTS.base, learning_rate=4e-4)

# The share of turns that are also taught with their steps, which cost ten times the bare question.
_EVERYDAY_REASONED = 0.7
_CORPUS_REASONED = 0.35
_CORPUS_DIALOGUES = 1500


def train(settings: EmotionSettings) -> Checkpoint:
    warmed = _warmed_up(settings)
    trees, dev = loop.prepared(
        settings, tuple[list[Tree], list[Tree]], lambda: _prepare(settings, warmed)
    )
    model = loop.adapt(settings, AutoModelForCausalLM, causal.ADAPTED)
    loop.start_from(model, warmed)
    packer = Packer(loading.load_tokenizer(hub.fetch(settings.base)))
    results = loop.fit(causal.lesson(model, packer, trees, dev), settings)
    details = {"conventions": [EVERYDAY.name, *settings.corpora]}
    return loop.save(model, "emotion", settings, results, details)


def _warmed_up(settings: EmotionSettings) -> Checkpoint:
    if folder := settings.needs.get("warmup"):
        return Checkpoint.open("warmup", folder)
    shared = settings.model_dump(include={"base", "rank", "seed", "limit"})
    out = loop.work_folder(settings) / "warmup"
    return warmup.train(warmup.DEFAULTS.model_copy(update=shared | {"out": out}))


def _prepare(settings: EmotionSettings, warmed: Checkpoint) -> tuple[list[Tree], list[Tree]]:
    shelf = Shelf(settings.needs)
    starter = Bank("starter", take(teaching.starter_bank(), settings), shelf.embedder)
    writer = TreeWriter(CausalModel(warmed), shelf, settings.alpha, settings.seed)
    everyday = take(teaching.dialogues("train"), settings)
    trees = writer.trees(everyday, EVERYDAY, starter, _EVERYDAY_REASONED)
    trees += writer.ambiguous_trees(take(teaching.ambiguous_turns("train"), settings))
    dev = writer.trees(take(teaching.dialogues("dev"), settings, 15), EVERYDAY, starter, 1)
    for corpus in settings.corpora:
        conventions = CONVENTIONS[corpus]
        dialogues = take(splits.clean_train(corpus, settings.corpora), settings, _CORPUS_DIALOGUES)
        own = Bank(corpus, examples_of(dialogues), shelf.embedder)
        trees += writer.trees(dialogues[0::2], conventions, own, _CORPUS_REASONED)
        trees += writer.trees(dialogues[1::2], conventions, starter, _CORPUS_REASONED)
        held_out = take(corpora.DIALOGUE_CORPORA[corpus]("dev"), settings, 10)
        dev += writer.trees(held_out, conventions, own, 1)
    return trees, dev
