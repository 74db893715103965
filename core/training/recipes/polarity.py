"""The app's level 3, on the local reasoner's steps."""

from core.models.checkpoint import Checkpoint
from core.models.shelf import Shelf
from core.training import masked, polarity_rows
from core.training.settings import PolaritySettings

DEFAULTS = PolaritySettings(
    base="FacebookAI/roberta-base", learning_rate=5e-4, epochs=2, batch_tokens=640
)
ARCHITECTURE = masked.ARCHITECTURE


def check(settings: PolaritySettings) -> dict[str, int]:
    Shelf(settings.needs).checkpoint("reasoner")
    if settings.data:
        return masked.check(settings, *polarity_rows.from_file(settings.data, settings))
    everyday, taught, unseen, dev = polarity_rows.sources(settings)
    return masked.check(settings, everyday + taught + unseen, dev)


def train(settings: PolaritySettings) -> Checkpoint:
    if data := settings.data:
        return masked.teach(settings, lambda: polarity_rows.prepare_file(data, settings))
    return masked.teach(settings, lambda: polarity_rows.prepare(settings))
