"""How a sentence is read."""

from typing import Literal

from pydantic import Field

from core.data.rows import Record

SentenceStep = Literal["aspect", "opinion"]


class SentenceOptions(Record):
    samples: int = Field(default=5, ge=1, le=16)
    off: tuple[SentenceStep, ...] = ()
    label_words: dict[str, tuple[str, ...]] | None = None
    """By class, in place of those in `assets/label_words.toml`."""
    seed: int = 0
    """Only an endpoint draws at random. The local reasoner's samples are its n best answers."""
