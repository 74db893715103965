"""M-GERC's two stages in order, for the `emotion` and `mgerc` recipes."""

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import JsonValue
from sklearn.metrics import f1_score

from core.data.rows import Dialogue
from core.emotion.conventions import OWN, Conventions
from core.errors import InputError
from core.models import hub, loading
from core.models.causal import CausalModel, first_tokens, load_causal
from core.models.checkpoint import Checkpoint
from core.models.packer import Packer
from core.models.shelf import Shelf
from core.models.trees import Tree
from core.training import causal, hardware, loop, output, stages, trainee
from core.training.emotion_data import Source, Trees
from core.training.emotion_trees import verdict_branches
from core.training.recipes import warmup
from core.training.settings import EmotionSettings, Settings


def check(settings: EmotionSettings, sources: Sequence[Source]) -> dict[str, int]:
    Shelf(settings.needs).checkpoint("commonsense")
    if (given := stages.given("warmup", settings)) and not settings.warm_up:
        raise InputError(f"{given.folder} is a warm-up, and --no-warm-up asks for none. Drop one.")
    packer = Packer(loading.load_tokenizer(hub.fetch(settings.base, weights=False)))
    counts = {}
    for conventions, train, dev, _ in sources:
        first_tokens(packer, conventions.labels)
        counts[f"{conventions.name} dialogues ({' '.join(conventions.labels)})"] = len(train)
        counts[f"{conventions.name} dev dialogues"] = len(dev)
    return counts


def first_stage(
    settings: EmotionSettings,
    spoken: Callable[[], Sequence[Dialogue]],
    lines: int | None,
    learning_rate: float,
) -> Checkpoint | None:
    changes = {"epochs": 1, "learning_rate": learning_rate}

    def teach(shared: Settings) -> Checkpoint:
        return warmup.teach(shared.model_copy(update=changes), spoken(), lines)

    return stages.first("warmup", settings, teach) if settings.warm_up else None


def second_stage(
    settings: EmotionSettings,
    warmed: Checkpoint | None,
    taught: Sequence[Conventions],
    prepare: Callable[[CausalModel], Trees],
    rate: float = 1,
) -> Checkpoint:
    """`prepare` is given the model that writes topics. The first of `taught` is the default."""
    tokenizer = loading.load_tokenizer(hub.fetch(settings.base))
    precision = causal.ARCHITECTURE.precision

    def write_trees() -> Trees:
        if warmed and settings.method != "qlora":
            return prepare(load_causal(warmed, precision))
        # Whoever needs 4 bits to train has no room for the merged model either.
        writer = trainee.load(settings, causal.ARCHITECTURE, warmed).eval()
        return prepare(_Unmerged(settings.base, writer, tokenizer))

    trees, dev = output.prepared(settings, Trees, write_trees)
    model = trainee.load(settings, causal.ARCHITECTURE, warmed)
    lesson = causal.lesson(model, Packer(tokenizer), trees, dev)
    results = loop.fit(lesson, settings, precision, rate)
    with hardware.autocast(precision):
        trained = CausalModel(settings.base, model.eval(), tokenizer)
        results["dev_weighted_f1"] = _weighted_f1(trained, dev, taught)
    return output.save(model, "emotion", settings, results, _details(settings, taught))


class _Unmerged(CausalModel):
    """Only the writing runs under autocast, which would turn the embedder's vectors half too."""

    def complete(self, *arguments: Any, **keywords: Any) -> list[list[str]]:
        with hardware.autocast(causal.ARCHITECTURE.precision):
            return super().complete(*arguments, **keywords)


def _weighted_f1(model: CausalModel, dev: Sequence[Tree], taught: Sequence[Conventions]) -> float:
    gold, predicted = [], []
    for conventions in taught:
        trees = [
            Tree(tree.trunk, verdict_branches(tree))
            for tree in dev
            if tree.trunk[0] == conventions.instruction
        ]
        gold += [branch.answer.strip() for tree in trees for branch in tree.branches]
        for answers in model.choose(trees, conventions.labels):
            predicted += [max(shares, key=shares.__getitem__) for shares in answers]
    return float(f1_score(gold, predicted, average="weighted"))


def _details(settings: EmotionSettings, taught: Sequence[Conventions]) -> dict[str, JsonValue]:
    details: dict[str, JsonValue] = {"conventions": [conventions.name for conventions in taught]}
    if taught[0].name == OWN:
        details["labels"] = list(taught[0].labels)
    if settings.window:
        details["window"] = settings.window
    return details
