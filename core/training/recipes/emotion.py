"""The app's emotion model: each turn's emotion, jointly with a forecast of it from the topic.

A second round, at a lower rate, adds the hard dialogues and weighs the corpora's rare labels up.
"""

from functools import partial

from core.data.rows import Dialogue
from core.emotion.conventions import EVERYDAY
from core.errors import InputError
from core.models.checkpoint import Checkpoint
from core.training import causal, emotion_data, emotion_stages, own_data, stages
from core.training.emotion_data import FIRST_ROUND, SECOND_ROUND, Round
from core.training.recipes import warmup
from core.training.sampling import take
from core.training.settings import EmotionSettings, Settings

DEFAULTS = EmotionSettings(
    base=warmup.DEFAULTS.base, learning_rate=4e-4, corpora=("meld", "emorynlp", "dailydialog")
)
ARCHITECTURE = causal.ARCHITECTURE


def check(settings: EmotionSettings) -> dict[str, int]:
    """The counts are of the first round that will run."""
    start = stages.given("emotion", settings)
    if start and "warmup" in settings.needs:
        raise InputError(f"{start.folder} is past the warm-up. Give only one of the two.")
    plan = SECOND_ROUND if start and not settings.data else FIRST_ROUND
    counts = emotion_stages.check(settings, emotion_data.sources(settings, plan))
    if settings.warm_up and not (start or settings.data or "warmup" in settings.needs):
        counts |= warmup.check(settings)
    return counts | {"everyday dialogues": sum(map(len, plan.written(settings).values()))}


def train(settings: EmotionSettings) -> Checkpoint:
    """A researcher's file gets one round, which goes on from an emotion checkpoint if given one."""
    if settings.data:
        return _round(settings, FIRST_ROUND, stages.given("emotion", settings) or _warm(settings))

    def first_round(shared: Settings) -> Checkpoint:
        inner = settings.model_copy(update={"out": shared.out})
        return _round(inner, FIRST_ROUND, _warm(inner))

    start = stages.first("emotion", settings, first_round)
    return _round(settings, SECOND_ROUND, start)


def _warm(settings: EmotionSettings) -> Checkpoint | None:
    def spoken() -> list[Dialogue]:
        if settings.data:
            return take(own_data.dialogues(settings.data.path)[0], settings)
        return warmup.meld()

    rate = settings.learning_rate if settings.method == "full" else warmup.DEFAULTS.learning_rate
    return emotion_stages.first_stage(settings, spoken, warmup.SPEAKER_LINES, rate)


def _round(settings: EmotionSettings, plan: Round, start: Checkpoint | None) -> Checkpoint:
    drawn = settings.model_copy(update={"seed": settings.seed + plan.seed_offset})
    sources = emotion_data.sources(drawn, plan)
    taught = [source.conventions for source in sources]
    taught.insert(1 if settings.data else 0, EVERYDAY)
    prepare = partial(emotion_data.for_the_app, drawn, plan, sources)
    return emotion_stages.second_stage(settings, start, taught, prepare, plan.rate)
