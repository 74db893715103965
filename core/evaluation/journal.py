"""Writes a run so that a kill at any moment loses at most the chunk in hand."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from core.data.saving import writing
from core.errors import InputError
from core.evaluation.record import Checkpoint, Line, RunFiles, RunRecord, encode

_BLOCK_BYTES = 2**20
_LINE_START = b'{"row":'


@contextmanager
def sole_writer(files: RunFiles) -> Iterator[None]:
    if files.lines.exists() and not files.lines.is_file():
        raise InputError(f"{files.lines} is not a regular file. Name a file, such as run.jsonl.")
    # The app advances a run from whichever thread is free.
    lock = FileLock(files.lock, blocking=False, thread_local=False)
    with writing(files.lines):
        files.lines.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout as error:
            raise InputError(f"Another run is writing {files.lines}. Wait, or stop it.") from error
    try:
        yield
    finally:
        lock.release()


def begin(files: RunFiles, wanted: RunRecord, overwrite: bool) -> RunRecord:
    """The record to go on from: the one on disk if it is of the same run, or else a fresh one."""
    found = files.read_record()
    with writing(files.lines):
        if not overwrite and files.lines.exists() and files.lines.stat().st_size:
            return _resumed(files, found, wanted)
        files.blame.unlink(missing_ok=True)
        if found and found.input_hash != wanted.input_hash:
            files.notes.unlink(missing_ok=True)
        files.lines.write_bytes(b"")
        files.write_record(wanted)
    return wanted


def append(path: Path, checkpoint: Checkpoint, lines: Iterable[Line], count: int) -> Checkpoint:
    """Adds the lines of `count` more rows, in place of anything past the checkpoint."""
    content = b"".join(map(encode, lines))
    with writing(path), path.open("ab") as file:
        file.truncate(checkpoint.size)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return Checkpoint(
        total=checkpoint.total,
        done=checkpoint.done + count,
        size=checkpoint.size + len(content),
        checksum=zlib.crc32(content, checkpoint.checksum),
    )


def is_intact(path: Path, checkpoint: Checkpoint) -> bool:
    if not path.is_file():
        return not checkpoint.size
    checksum, left = 0, checkpoint.size
    with path.open("rb") as file:
        while block := file.read(min(left, _BLOCK_BYTES)):
            checksum, left = zlib.crc32(block, checksum), left - len(block)
        # A power cut can leave zeros where the chunk in hand was to go.
        rest = file.read(len(_LINE_START)).rstrip(b"\0")
    return not left and checksum == checkpoint.checksum and _LINE_START.startswith(rest)


def _resumed(files: RunFiles, found: RunRecord | None, wanted: RunRecord) -> RunRecord:
    if found is None:
        fault = "already exists, and is not a run that can be resumed"
    elif change := _first_change(found, wanted):
        state = "a finished" if found.rows.finished else "an unfinished"
        fault = f"holds {state} run with {change}"
    elif not is_intact(files.lines, found.rows):
        fault = "was changed after it was written"
    elif found.blame and not is_intact(files.blame, found.blame):
        found = found.model_copy(update={"blame": None})
        files.write_record(found)
        return found
    else:
        return found
    raise InputError(f"{files.lines} {fault}. Choose another --out, or add --overwrite.")


def _first_change(found: RunRecord, wanted: RunRecord) -> str | None:
    before, now = _conditions(found), _conditions(wanted)
    for name, value in before.items():
        if now.get(name, value) != value:
            return f"other settings ({name} was {value}, and is now {now[name]})"
    return "other input" if found.input_hash != wanted.input_hash else None


def _conditions(record: RunRecord) -> dict[str, object]:
    settings = record.settings.model_dump(mode="json")
    return {
        "the precision": record.precision or "the default",
        **{
            f"the {kind}s' {name}": value
            for kind in record.kinds
            for name, value in settings[kind].items()
        },
        **{f"the {role} model": name for role, name in record.models.items()},
    }
