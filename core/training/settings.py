"""What a training run is told. Each recipe has its own defaults."""

import hashlib
from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict, Field

from core.data.files import read_bytes
from core.data.rows import Record

Method = Literal["lora", "int8", "qlora", "full"]


class Settings(Record):
    model_config = ConfigDict(extra="forbid")

    base: str
    out: Path = Path("runs")
    method: Method = "lora"
    epochs: float = Field(default=1, gt=0)
    learning_rate: float = Field(gt=0)
    batch_tokens: int = Field(default=512, gt=0)
    accumulation: int = Field(default=1, gt=0)
    """Batches that each process reads for one step."""
    processes: int = 1
    """As the launcher started them. It shapes the steps, so a run must resume with as many."""
    gradient_checkpointing: bool = False
    rank: int = Field(default=16, gt=0)
    keep_best: bool = False
    """Ends on the save with the lowest dev loss, rather than on the last."""
    seed: int = Field(default=0, ge=0)
    limit: int | None = Field(default=None, gt=0)
    """Rows taken from each source, for a quick try."""
    needs: dict[str, str | Path] = {}
    """By role, the checkpoints that prepare this one's data, in place of the shipped ones."""


class DataFile(Record):
    """The digest keeps a run from resuming on a file that has been edited since."""

    path: Path
    digest: str

    @classmethod
    def at(cls, path: Path) -> Self:
        return cls(path=path, digest=hashlib.sha256(read_bytes(path)).hexdigest()[:12])


class PolaritySettings(Settings):
    data: DataFile | None = None


class EmotionSettings(Settings):
    data: DataFile | None = None
    corpora: tuple[Literal["meld", "emorynlp", "dailydialog"], ...] = ("meld",)
    alpha: float = Field(default=0.1, ge=0)
    """The weight of the forecast in the joint loss."""
    window: int | None = Field(default=None, ge=1, le=50)
    top_k: int = Field(default=1, ge=1, le=5)
    same_label: bool = False
    """Retrieves a training turn's examples from its own label, which gives the answer away."""
    warm_up: bool = True
