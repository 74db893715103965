"""Numbered, bulleted and dashed lists: one turn an item, with or without names."""

import re
from collections.abc import Sequence

from core.data.pasted import plain
from core.data.pasted.labels import is_named
from core.data.pasted.transcript import Draft, Line, Transcript

_NUMBER = r"(?:\(?\d{1,4}[.)、]|\[\d{1,4}\]|#\d{1,4})(?!\d)|\d{1,4}:? (?=[A-Z]\w{0,30}: )"
_BULLET = r"[*+] |[•◦▪●·‣]|>{1,2} |[-–—―](?![-–—])"
MARKER = rf"(?:{_NUMBER}|{_BULLET})"

_ITEM = re.compile(rf"\s*+{MARKER}\s*+(?=\S)")


def read(lines: Sequence[Line], draft: Draft | None = None) -> Transcript | None:
    written = [line for line in lines if line.text]
    items = [line for line in written if _ITEM.match(line.text)]
    if not items:
        return None
    above = written[: written.index(items[0])]
    # A list under a speaker's line, or a short one among bare lines, is part of what is said.
    introduced = any(is_named(line.text) for line in above)
    incidental = 2 * len(items) < len(written) and len(above) > 1
    if introduced or incidental or (len(items) == 1 and _is_chance(items[0], written)):
        return None
    margin = items[0].indent
    return plain.read([_unmark(line, margin) for line in lines], draft or Draft("List"))


def _is_chance(item: Line, written: Sequence[Line]) -> bool:
    """One line that starts like an item is seldom a list: `42. That many.`"""
    numbered = item.text.lstrip()[0].isdigit()
    return (numbered or len(written) > 1) and not is_named(_ITEM.sub("", item.text, count=1))


def _unmark(line: Line, margin: int) -> Line:
    item = _ITEM.match(line.text)
    if item and line.indent <= margin + 1:
        return Line(line.number, line.text[item.end() :], opens=True)
    return line._replace(opens=line.indent <= margin and is_named(line.text))
