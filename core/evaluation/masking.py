"""Takes a corpus's text out of a run's lines, and puts it back.

Wherever a string holds a piece of the corpus, one private-use character stands for it. So prompts
come back exactly as they were asked, even after their templates have changed.
"""

from collections.abc import Callable, Sequence
from typing import Any

from core.data.rows import Dialogue, Sentence, Turn
from core.data.text import normalise
from core.evaluation.record import Line
from core.sentiment.targets import passages

_FIRST_MARK = 0xF0000
_DECIMALS = 6


def corpus_pieces(item: Sentence | Dialogue, examples: Sequence[str]) -> list[str]:
    """Every form in which the row and its retrieved examples can stand in a trace."""
    if isinstance(item, Sentence):
        parts = [item.text[slice(*span)] for span in passages(item.text)]
        texts = [item.text, item.target or "", *parts]
    else:
        texts = [text for turn in item.turns for text in (turn.text, turn.speaker or "")]
    return [form for text in [*texts, *examples] for form in (text, normalise(text))]


def mask(lines: list[Line], pieces: Sequence[str]) -> list[Line]:
    """Numbers are rounded as well: their last digits would be most of the packed file."""
    marks = {piece: chr(_FIRST_MARK + index) for index, piece in enumerate(pieces) if piece}
    longest_first = sorted(marks, key=len, reverse=True)

    def hide(value: object) -> object:
        if isinstance(value, str):
            for piece in longest_first:
                value = value.replace(piece, marks[piece])
        return round(value, _DECIMALS) if isinstance(value, float) else value

    return _changed(lines, hide)


def unmask(lines: list[Line], pieces: Sequence[str]) -> list[Line]:
    table = dict(enumerate(pieces, start=_FIRST_MARK))

    def show(value: object) -> object:
        return value.translate(table) if isinstance(value, str) else value

    return _changed(lines, show)


def with_annotations(line: Line, item: Sentence | Dialogue | Turn | None) -> Line:
    """The line with this row's gold labels and columns, or with none."""
    gold = item.label if isinstance(item, Sentence | Turn) else None
    changes: Line = {"gold": gold, "columns": item.columns if item else {}}
    if turns := line.get("turns"):
        given = item.turns if isinstance(item, Dialogue) else [None] * len(turns)
        changes["turns"] = list(map(with_annotations, turns, given, strict=True))
    return {name: changes.get(name, value) for name, value in line.items()}


def _changed(value: Any, change: Callable[[object], object]) -> Any:
    if isinstance(value, dict):
        return {name: _changed(inner, change) for name, inner in value.items()}
    if isinstance(value, list):
        return [_changed(inner, change) for inner in value]
    return change(value)
