"""How a dialogue is read."""

from typing import Literal

from pydantic import Field

from core.data.rows import Record

DialogueStep = Literal["history", "topic", "retrieval", "commonsense", "own_commonsense"]


class DialogueOptions(Record):
    conventions: str = "everyday"
    window: int | None = Field(default=None, ge=1, le=50)
    """The least number of turns that a turn sees, itself included. By default the paper's."""
    top_k: int = Field(default=1, ge=1, le=5)
    off: tuple[DialogueStep, ...] = ()
    seed: int = 0
    """Recorded with the trace. Decoding is greedy, so it changes nothing."""
