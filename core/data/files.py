"""Users' files, as text."""

import math
import re
from pathlib import Path

import charset_normalizer

from core.data.limits import MAX_FILE_BYTES
from core.errors import InputError

_OPENING_FENCE = re.compile(r"(\s*+)```\w*+[ \t]*+(?=\r?\n)")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path.name)


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, path.name)
        with path.open("rb") as file:
            # A pipe states no size, so the read is bounded too.
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    check_size(len(content), path.name)
    return content


def decode(content: bytes, name: str) -> str:
    check_size(len(content), name)
    # Scoring how natural the text looks takes short or emoji-laden UTF-8 for cp1252. With a
    # one-character sample and no threshold, the first encoding that fits every byte wins.
    match = charset_normalizer.from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    # Some exports leave a stray NUL in text, but only binary files are full of them.
    if match is None or str(match).count("\0") > 1 + len(content) // 10:
        raise InputError(f"{name} is not a text file. Save it as UTF-8 text.")
    return str(match)


def unfenced(text: str) -> str:
    """Without the one code fence that a chatbot puts around a file. Lines keep their numbers."""
    opening = _OPENING_FENCE.match(text)
    if opening and text.count("```") == 2 and text.rstrip().endswith("\n```"):
        return opening[1] + text[opening.end() : text.rindex("```")]
    return text


def check_size(size: int, what: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{what} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB. "
            "Split it into smaller files."
        )
