"""What a model says: a generator's text, or a classifier's label."""

from typing import NamedTuple, Self

from pydantic import model_validator

from core.data.rows import Record


class Answer(NamedTuple):
    text: str
    weight: float
    """Its say in a vote: its probability if it is one of the n best, 1 if it was sampled."""
    raw: str | None = None
    """An endpoint's whole reply, which `text` was reduced from."""


class Guess(Record):
    label: str
    probabilities: dict[str, float]
    prompt: str

    @classmethod
    def of(cls, probabilities: dict[str, float], prompt: str, **more: object) -> Self:
        label = max(probabilities, key=probabilities.__getitem__)
        return cls(label=label, probabilities=probabilities, prompt=prompt, **more)

    @model_validator(mode="after")
    def _label_has_a_probability(self) -> Self:
        if self.label not in self.probabilities:
            raise ValueError("the label is not among the probabilities")
        return self
