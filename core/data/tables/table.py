"""Rows of cells under a header, as sentences or dialogues."""

import json
import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from core.data.limits import check_turn_count
from core.data.rows import Dialogue, Turn
from core.data.tables.headers import HEADER_SEARCH_ROWS, Header, find_header, plain_name
from core.data.tables.items import BadRow, Fields, Item, make_sentence, make_turn, split_fields
from core.data.tables.labels import Labels, is_number
from core.errors import InputError

Cells = Sequence[str]


class Layout:
    """Where a table keeps each field."""

    def __init__(self, header: Header, first_rows: Sequence[Cells], delimited: bool) -> None:
        self.delimited = delimited
        self.names = _distinct_names(header.names)
        self.unnamed = {
            name for name, written in zip(self.names, header.names, strict=True) if not written
        }
        # Some programs end every row but the header with a separator.
        self.widest = max(len(self.names), min(map(len, first_rows), default=0))
        self.roles = dict(header.roles)
        if header.holds_turns and "dialogue" not in self.roles:
            self.roles |= _repeating_id(header.names, first_rows)

    def fields(self, row: Cells) -> Fields:
        if self.delimited and (len(row) > self.widest or any(row[len(self.names) :])):
            raise InputError(
                f"The row has {len(row)} fields, but the header has {len(self.names)}. "
                "Put double quotes around any text that holds the separator."
            )
        names_by_role = {role: self.names[column] for role, column in self.roles.items()}
        return split_fields(self.named_cells(row), names_by_role)

    def named_cells(self, row: Cells) -> dict[str, str]:
        names = self.names
        if len(row) > len(names):
            names = _distinct_names([*names, *[""] * (len(row) - len(names))])
        return {
            name: cell
            for column, (name, cell) in enumerate(zip_longest(names, row, fillvalue=""))
            if cell or (column < len(self.names) and name not in self.unnamed)
        }

    def cell(self, row: Cells, role: str) -> str:
        if role not in self.roles:
            return ""
        column = self.roles[role]
        # Surplus fields nearly always come from the text, and push the later columns along.
        if self.delimited and column > self.roles["text"]:
            column += max(0, len(row) - self.widest)
        return row[column] if column < len(row) else ""


def table_items(grid: Iterator[Cells], labels: Labels, *, delimited: bool) -> Iterator[Item]:
    """A cell past the header is a fault in delimited text, but only a note in a sheet."""
    head = list(islice(grid, 2 * HEADER_SEARCH_ROWS))
    if not head:
        return
    header = find_header(head, turns=labels.for_bank)
    if header is None:
        raise InputError(
            f"No text column was found; the first row is {reprlib.repr(', '.join(head[0]))}. "
            "Add a header row in which the column to read is named 'text'."
        )
    first_rows = head[header.position + 1 :]
    layout = Layout(header, first_rows, delimited)
    _refuse_numeric_labels(layout, first_rows, labels)
    # Files that were joined repeat their header.
    rows = (row for row in chain(first_rows, grid) if len(row) == 1 or row != header.names)
    if labels.for_bank:
        yield from (_dialogue(layout.cell(row, "dialogue"), [row], layout, labels) for row in rows)
    elif header.holds_turns:
        yield from (_dialogue(*group, layout, labels) for group in _group_turns(rows, layout))
    else:
        yield from (_sentence(row, layout, labels) for row in rows)


def _sentence(row: Cells, layout: Layout, labels: Labels) -> Item:
    try:
        return make_sentence(layout.fields(row), labels)
    except InputError as error:
        row_id = layout.cell(row, "id") or None
        return BadRow(error=str(error), id=row_id, columns=layout.named_cells(row))


def _dialogue(dialogue_id: str, rows: Sequence[Cells], layout: Layout, labels: Labels) -> Item:
    """One bad turn spoils its dialogue, since the turns after it would lose their context."""
    try:
        check_turn_count(len(rows))
        return Dialogue(id=dialogue_id or None, turns=tuple(_turns(rows, layout, labels)))
    except InputError as error:
        turns = json.dumps([layout.named_cells(row) for row in rows], ensure_ascii=False)
        return BadRow(error=str(error), id=dialogue_id or None, columns={"turns": turns})


def _turns(rows: Sequence[Cells], layout: Layout, labels: Labels) -> Iterator[Turn]:
    for number, row in enumerate(rows, start=1):
        try:
            yield make_turn(layout.fields(row), labels)
        except InputError as error:
            raise InputError(f"Turn {number}: {error}" if len(rows) > 1 else str(error)) from error


def _group_turns(rows: Iterable[Cells], layout: Layout) -> Iterator[tuple[str, list[Cells]]]:
    """An empty id continues the dialogue above it, as merged cells do."""
    current_id = ""
    group: list[Cells] = []
    for row in rows:
        dialogue_id = layout.cell(row, "dialogue") or current_id
        if group and dialogue_id != current_id:
            yield current_id, group
            group = []
        current_id = dialogue_id
        group.append(row)
    if group:
        yield current_id, group


def _repeating_id(names: Cells, rows: Sequence[Cells]) -> dict[str, int]:
    """A plain "id" that turns share is their dialogue's."""
    for column, name in enumerate(names):
        if plain_name(name) == "id":
            ids = [row[column] for row in rows if column < len(row) and row[column]]
            if len(set(ids)) < len(ids):
                return {"dialogue": column}
    return {}


def _refuse_numeric_labels(layout: Layout, rows: Sequence[Cells], labels: Labels) -> None:
    """One message serves better than the same one on every row."""
    written = [label for row in rows if (label := layout.cell(row, "label"))]
    if written and all(is_number(label) and label not in labels.emotions for label in written):
        raise InputError(
            f"The column {layout.names[layout.roles['label']]!r} holds numbers, such as "
            f"{reprlib.repr(written[0])}, which could stand for any label. Write the labels as "
            "words, such as 'neutral', or rename the column to leave the rows unscored."
        )


def _distinct_names(names: Cells) -> list[str]:
    filled = [name or f"column {number}" for number, name in enumerate(names, start=1)]
    counts = Counter(filled)
    return [
        name if counts[name] == 1 else f"{name} (column {number})"
        for number, name in enumerate(filled, start=1)
    ]
