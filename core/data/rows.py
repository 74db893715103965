"""What goes into the two pipelines, whichever file or form it came from."""

from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from core.errors import InputError

POLARITIES = ("positive", "neutral", "negative")
EMOTIONS = ("neutral", "joy", "sadness", "anger", "surprise", "fear", "disgust")

Span = tuple[int, int]


class Record(BaseModel):
    """Frozen, and serialises to JSON."""

    model_config = ConfigDict(frozen=True)

    @classmethod
    def checked(cls, **fields: object) -> Self:
        """Built from a user's values, with a one-line error for the first that is wrong."""
        if unknown := sorted(fields.keys() - cls.model_fields.keys()):
            raise InputError(
                f"There is no setting {unknown[0]}. Use: {', '.join(cls.model_fields)}."
            )
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{first['loc'][0]}: {first['msg']}.") from error


class Sentence(Record):
    """A text to read. A given aspect or opinion replaces the model's; `label` is gold."""

    text: str
    target: str | None = None
    span: Span | None = None
    aspect: str | None = None
    opinion: str | None = None
    label: str | None = None
    id: str | None = None
    columns: dict[str, str] = {}


class Commonsense(Record):
    """ATOMIC's three relations. An empty string means that nothing is inferred."""

    xIntent: str = ""
    xReact: str = ""
    oReact: str = ""


class Example(Record):
    """A labelled utterance in a retrieval bank."""

    text: str
    label: str
    dialogue: str | None = None


class Turn(Record):
    """One message. A given topic, example or commonsense replaces the model's; `label` is gold."""

    speaker: str | None = None
    text: str
    topic: str | None = None
    example: Example | None = None
    commonsense: Commonsense | None = None
    label: str | None = None
    columns: dict[str, str] = {}


class Dialogue(Record):
    turns: tuple[Turn, ...]
    id: str | None = None
    columns: dict[str, str] = {}


def examples_of(dialogues: Iterable[Dialogue]) -> list[Example]:
    return [
        Example(text=turn.text, label=turn.label, dialogue=dialogue.id)
        for dialogue in dialogues
        for turn in dialogue.turns
        if turn.label
    ]
