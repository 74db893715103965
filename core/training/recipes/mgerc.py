"""M-GERC as published: both stages on Llama-2-7B, over a whole corpus with its own bank."""

from functools import partial

from core.errors import InputError
from core.models.checkpoint import Checkpoint
from core.training import causal, emotion_data, emotion_stages
from core.training.settings import EmotionSettings

# The paper gives the rank and the rate, but neither epochs nor a batch size.
DEFAULTS = EmotionSettings(
    base="meta-llama/Llama-2-7b-hf",
    rank=16,
    learning_rate=2e-4,
    epochs=3,
    batch_tokens=2048,
    gradient_checkpointing=True,
    keep_best=True,
)
ARCHITECTURE = causal.ARCHITECTURE


def check(settings: EmotionSettings) -> dict[str, int]:
    if "emotion" in settings.needs:
        raise InputError("mgerc starts from the base or a warm-up, not from an emotion checkpoint.")
    return emotion_stages.check(settings, emotion_data.sources(settings, plan=None))


def train(settings: EmotionSettings) -> Checkpoint:
    sources = emotion_data.sources(settings, plan=None)
    spoken = [dialogue for source in sources for dialogue in source.train]
    warmed = emotion_stages.first_stage(settings, lambda: spoken, None, settings.learning_rate)
    taught = [source.conventions for source in sources]
    prepare = partial(emotion_data.as_published, settings, sources)
    return emotion_stages.second_stage(settings, warmed, taught, prepare)
