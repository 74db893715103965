"""What a training run is told. Each recipe has its own defaults."""

from pathlib import Path

from pydantic import Field

from core.data.rows import Record


class Settings(Record):
    base: str
    out: Path = Path("runs")
    epochs: float = Field(default=1, gt=0)
    learning_rate: float = Field(gt=0)
    batch_tokens: int = Field(default=512, gt=0)
    rank: int = Field(default=16, gt=0)
    seed: int = 0
    limit: int | None = Field(default=None, gt=0)
    """Rows taken from each source, for a quick try."""
    needs: dict[str, Path] = {}
    """By role, the checkpoints that prepare this one's data, in place of the shipped ones."""
