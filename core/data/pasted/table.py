"""Tables with commas, semicolons, tabs or bars, and a turn in each row."""

from collections.abc import Iterable, Sequence
from itertools import islice

from core.data.pasted.labels import is_named
from core.data.pasted.names import is_name
from core.data.pasted.transcript import Draft, Transcript
from core.data.tables.grid import read_grid
from core.data.tables.headers import Header, find_header, header_score, plain_name

_OPENING_CHARACTERS = 20_000
_OPENING_ROWS = 8


def read(text: str) -> Transcript | None:
    opening = list(islice(read_grid(text[:_OPENING_CHARACTERS]), _OPENING_ROWS))
    draft = Draft("Table")
    if header := _header(opening):
        rows = read_grid(text)
        for row in islice(rows, header.position):
            draft.leave_out(None, ", ".join(filter(None, row)), "title")
        next(rows)
        _add(draft, rows, header)
    elif _has_names_first(opening, text):
        _add(draft, read_grid(text), Header(0, opening[0], {"speaker": 0, "text": 1}, True))
    else:
        return None
    return draft.finish()


def _header(rows: Sequence[list[str]]) -> Header | None:
    """A line of speech may be "Message" too, so a header needs a second column or a set name."""
    for position, row in enumerate(rows):
        alone = position == 0 and plain_name("".join(row)) in ("text", "utterance")
        # Under "Exported: today" it is a header; in the middle of a chat it is something said.
        in_chat = any(is_named(above[0]) for above in rows[:position]) and any(
            len(below) != len(row) for below in rows[position : position + 3]
        )
        if alone or (len(row) > 1 and header_score(row) > 3 and not in_chat):
            return find_header(rows[: position + 1], turns=True)
    return None


def _has_names_first(rows: Sequence[list[str]], text: str) -> bool:
    """`Ann,hello` with no header. Speech has a space after its comma: `Ann, hello`."""
    if len(rows) < 2 or not all(len(row) == 2 and is_name(row[0]) for row in rows):
        return False
    after_name = text.lstrip().removeprefix('"').removeprefix(rows[0][0]).removeprefix('"')
    return after_name.startswith((",", ";", "\t")) and after_name[1:2] != " "


def _add(draft: Draft, rows: Iterable[list[str]], header: Header) -> None:
    column, width = header.roles["text"], len(header.names)
    for row in rows:
        # Cells past the header's width come from commas in a text that was not quoted.
        end = column + 1 + max(0, len(row) - width)
        cells = [*row[:column], ", ".join(filter(None, row[column:end])), *row[end:], *[""] * width]
        if cells[column]:
            speaker = cells[header.roles["speaker"]] if "speaker" in header.roles else None
            draft.start(None, speaker, cells[column])
        else:
            draft.leave_out(None, ", ".join(filter(None, row)), "row with no text")
