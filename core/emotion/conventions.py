"""The corpora label very differently, so the instruction names whose habits to follow."""

from collections.abc import Iterable
from typing import NamedTuple

from core.data.rows import EMOTIONS
from core.emotion import prompts


class Conventions(NamedTuple):
    name: str
    labels: tuple[str, ...]
    window: int
    """The paper's number of turns to read, counting the current one."""

    @property
    def instruction(self) -> str:
        return prompts.instruction(self.name, self.labels)


OWN = "own"
EVERYDAY = Conventions("everyday", EMOTIONS, 12)
CONVENTIONS = {
    conventions.name: conventions
    for conventions in (
        EVERYDAY,
        Conventions("meld", EMOTIONS, 12),
        Conventions(
            "dailydialog",
            ("neutral", "happiness", "sadness", "anger", "surprise", "fear", "disgust"),
            5,
        ),
        Conventions(
            "emorynlp", ("neutral", "joyful", "peaceful", "powerful", "sad", "mad", "scared"), 20
        ),
    )
}


def own_conventions(labels: Iterable[str]) -> Conventions:
    """A researcher's labels, which their checkpoint carries."""
    return Conventions(OWN, tuple(labels), EVERYDAY.window)
