"""Everything that happened while one target of one text was read."""

from typing import Literal

from core.data.rows import Record, Span
from core.models.answer import Guess
from core.sentiment.options import SentenceOptions

Source = Literal["model", "edited", "off"]


class Sample(Record):
    text: str
    share: float
    """Its part of the vote. The shares of a step's samples add up to one."""
    group: int
    """Samples with one meaning share a group. Group 0 won."""
    raw: str | None = None
    """An endpoint's whole reply, which `text` was reduced from."""


class Step(Record):
    """How an aspect or an opinion came about."""

    source: Source
    prompt: str = ""
    samples: tuple[Sample, ...] = ()
    margin: float | None = None
    """The winning group's share, less the runner-up's."""


class Verdict(Guess):
    label_words: dict[str, dict[str, float]]
    """By class, each word's contribution. A class's words add up to its probability."""


class SentenceDraft(Record):
    """The steps that have finished so far."""

    text: str
    target: str
    """As it stands in the text. Empty when the verdict is on the whole."""
    span: Span | None
    passage: Span
    """The part of the text that the models read: all of it, unless it is long."""
    aspect: str = ""
    opinion: str = ""
    aspect_step: Step | None = None
    opinion_step: Step | None = None
    gold: str | None = None

    @property
    def passage_text(self) -> str:
        return self.text[slice(*self.passage)]


class SentenceTrace(Verdict, SentenceDraft):
    format: Literal[1] = 1
    kind: Literal["sentence"] = "sentence"
    direct: Guess
    """Level 3's answer without the aspect and the opinion."""
    opinion_label: str | None = None
    """How level 3 reads the opinion alone, which tells when the verdict goes against it."""
    models: dict[str, str]
    seed: int
    options: SentenceOptions
