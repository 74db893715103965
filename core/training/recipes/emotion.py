"""The app's emotion model: each turn's emotion, jointly with a forecast of it from the topic."""

from functools import partial

from core.data import teaching
from core.emotion.conventions import EVERYDAY
from core.models.checkpoint import Checkpoint
from core.training import causal, emotion_data, emotion_stages
from core.training.recipes import warmup
from core.training.sampling import take
from core.training.settings import EmotionSettings

DEFAULTS = EmotionSettings(
    base=warmup.DEFAULTS.base, learning_rate=4e-4, corpora=("meld", "emorynlp", "dailydialog")
)
ARCHITECTURE = causal.ARCHITECTURE


def check(settings: EmotionSettings) -> dict[str, int]:
    counts = emotion_stages.check(settings, emotion_data.sources(settings, sampled=True))
    if settings.warm_up and not settings.data and "warmup" not in settings.needs:
        counts |= warmup.check(settings)
    return counts | {"everyday dialogues": len(take(teaching.dialogues("train"), settings))}


def train(settings: EmotionSettings) -> Checkpoint:
    sources = emotion_data.sources(settings, sampled=True)
    spoken = (lambda: sources[0].train) if settings.data else warmup.meld
    rate = settings.learning_rate if settings.method == "full" else warmup.DEFAULTS.learning_rate
    warmed = emotion_stages.first_stage(settings, spoken, warmup.SPEAKER_LINES, rate)
    taught = [source.conventions for source in sources]
    taught.insert(1 if settings.data else 0, EVERYDAY)
    prepare = partial(emotion_data.for_the_app, settings, sources)
    return emotion_stages.second_stage(settings, warmed, taught, prepare)
