"""Everything that happened while a dialogue was read."""

from typing import Literal

from core.data.rows import Commonsense, Example, Record, Span
from core.emotion.options import DialogueOptions
from core.models.answer import Guess

EditableStep = Literal["topic", "retrieval", "commonsense"]


class Retrieved(Example):
    similarity: float


class RunnerUp(Retrieved):
    given: bool = False
    """Whether it was within top-k, and so in the prompt."""
    commonsense: Commonsense | None = None


class TurnDraft(Record):
    """The steps that have finished so far."""

    speaker: str | None
    text: str
    topic: str = ""
    """Empty for a turn without history, and when the step is off."""
    topic_prompt: str = ""
    retrieved: Retrieved | None = None
    runners_up: tuple[RunnerUp, ...] = ()
    commonsense: Commonsense | None = None
    """Of the retrieved example."""
    commonsense_prompts: tuple[str, ...] = ()
    language: str | None = None
    """Set when this one turn of an English dialogue is not English, so its label means little."""
    edited: tuple[EditableStep, ...] = ()
    gold: str | None = None
    columns: dict[str, str] = {}


class TurnTrace(Guess, TurnDraft):
    seen: Span
    """The range of turns in its prompt."""
    direct: Guess
    """The answer from the turns alone, without topic, example or commonsense."""
    forecast: Guess | None
    """The auxiliary task's answer, from history and topic without this turn's text."""
    own_commonsense: Commonsense | None = None
    """Of this turn's own text. It is shown, and is not given to the model."""


class DialogueTrace(Record):
    format: Literal[1] = 1
    kind: Literal["dialogue"] = "dialogue"
    turns: tuple[TurnTrace, ...]
    models: dict[str, str]
    seed: int
    options: DialogueOptions
