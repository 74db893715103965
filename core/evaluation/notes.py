"""A researcher's tags and notes, kept beside the run by verdict key."""

from pathlib import Path
from typing import Literal

from filelock import FileLock

from core.data.rows import Record
from core.data.saving import write_whole, writing
from core.evaluation.record import reading


class Note(Record):
    tags: tuple[str, ...] = ()
    text: str = ""


class _Notes(Record):
    format: Literal[1] = 1
    notes: dict[str, Note] = {}


def read_notes(path: Path) -> dict[str, Note]:
    if not path.exists():
        return {}
    with reading(path):
        return _Notes.model_validate_json(path.read_bytes()).notes


def save_note(path: Path, key: str, **changes: object) -> None:
    """Reads the file afresh under a lock, so that two windows keep each other's notes."""
    with writing(path), FileLock(f"{path}.lock"):
        notes = read_notes(path)
        notes[key] = notes.get(key, Note()).model_copy(update=changes)
        kept = {key: note for key, note in sorted(notes.items()) if note.tags or note.text}
        write_whole(path, _Notes(notes=kept).model_dump_json(indent=2).encode())
