"""What a generator says, local or remote."""

from typing import NamedTuple


class Answer(NamedTuple):
    text: str
    weight: float
    """Its say in a vote: its probability if it is one of the n best, 1 if it was sampled."""
    raw: str | None = None
    """An endpoint's whole reply, which `text` was reduced from."""
