"""A run on disk: its file of lines, and the small files beside it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

import platformdirs
from pydantic import ValidationError
from pydantic_core import from_json, to_json

from core.data.rows import POLARITIES, Record
from core.data.saving import write_whole
from core.errors import InputError
from core.evaluation.settings import Kind, RunSettings
from core.evaluation.sources import CorpusPart

Line = dict[str, Any]


class Checkpoint(Record):
    """How much of a file is whole. Anything past `size` is from a chunk that was cut short."""

    total: int
    done: int = 0
    size: int = 0
    checksum: int = 0

    @property
    def finished(self) -> bool:
        return self.done >= self.total


class RunRecord(Record):
    format: Literal[1] = 1
    name: str
    part: CorpusPart | None
    input_hash: str
    kinds: tuple[Kind, ...]
    settings: RunSettings
    models: dict[str, str]
    precision: str | None = None
    """Set only where SUBTEXT_PRECISION overrode the hardware's."""
    rows: Checkpoint
    blame: Checkpoint | None = None

    @property
    def labels(self) -> list[str]:
        by_kind = {"sentence": POLARITIES, "dialogue": self.settings.emotions}
        return list(dict.fromkeys(label for kind in self.kinds for label in by_kind[kind]))


class RunFiles(NamedTuple):
    lines: Path
    record: Path
    blame: Path
    notes: Path
    lock: Path

    @classmethod
    def at(cls, path: Path) -> RunFiles:
        suffixes = ("run.json", "blame", "notes.json", "lock")
        return cls(path, *(Path(f"{path}.{suffix}") for suffix in suffixes))

    def read_record(self) -> RunRecord | None:
        try:
            return RunRecord.model_validate_json(self.record.read_bytes())
        except OSError, ValidationError:
            return None

    def require_record(self) -> RunRecord:
        if record := self.read_record():
            return record
        raise InputError(f"{self.lines} is not a run: {self.record.name} is missing or damaged.")

    def write_record(self, record: RunRecord) -> None:
        write_whole(self.record, record.model_dump_json(indent=2).encode())


def runs_folder() -> Path:
    """Holds the runs that were given no path. It is apart from the corpora, which may be shared."""
    return Path(os.environ.get("SUBTEXT_RUNS") or platformdirs.user_data_path("subtext") / "runs")


def encode(line: Line) -> bytes:
    """Escapes the three characters that JSON allows and some readers take for a line's end."""
    encoded = to_json(line)
    for character in "\x85\u2028\u2029":
        encoded = encoded.replace(character.encode(), b"\\u%04x" % ord(character))
    return encoded + b"\n"


def read_lines(path: Path, checkpoint: Checkpoint | None) -> Iterator[tuple[int, Line]]:
    """Each whole line, with its offset."""
    if checkpoint is None or not checkpoint.size:
        return
    offset = 0
    with reading(path), path.open("rb") as file:
        while offset < checkpoint.size:
            line = file.readline()
            yield offset, from_json(line)
            offset += len(line)


def read_line(path: Path, offset: int) -> Line:
    with reading(path), path.open("rb") as file:
        file.seek(offset)
        return from_json(file.readline())


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"{path} was changed or damaged after it was written.") from error
