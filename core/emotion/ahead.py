"""A COMET checkpoint's own answers for the starter bank, inferred once and kept in its folder."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from core.data.rows import Commonsense
from core.data.saving import write_whole
from core.errors import ModelError
from core.models.checkpoint import Checkpoint

FILE = "starter_bank.json"


class _Answers(BaseModel):
    fingerprint: str
    by_text: dict[str, Commonsense]


def write(checkpoint: Checkpoint, by_text: dict[str, Commonsense]) -> None:
    answers = _Answers(fingerprint=checkpoint.fingerprint, by_text=by_text)
    write_whole(checkpoint.folder / FILE, f"{answers.model_dump_json()}\n".encode())
    _read.cache_clear()


def read(checkpoint: Checkpoint) -> Mapping[str, Commonsense]:
    """Empty if there are none, or if other weights gave them."""
    path = checkpoint.folder / FILE
    return _read(path, checkpoint.fingerprint) if path.is_file() else {}


@lru_cache(maxsize=2)
def _read(path: Path, fingerprint: str) -> Mapping[str, Commonsense]:
    try:
        answers = _Answers.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise ModelError(f"{path} is damaged. Delete it and run again.") from error
    return answers.by_text if answers.fingerprint == fingerprint else {}
