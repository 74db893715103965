"""Tells a file's format from its content, and hands it to that format's reader."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from core.data.files import decode, read_bytes, unfenced
from core.data.rows import EMOTIONS, Dialogue, Example, examples_of
from core.data.tables.grid import read_grid
from core.data.tables.items import BadRow, Item, Row
from core.data.tables.json_rows import json_items
from core.data.tables.labels import Labels
from core.data.tables.semeval import semeval_items
from core.data.tables.table import table_items
from core.errors import InputError
lazy from core.data.tables.workbook import workbook_grid

_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*\{)')
_XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE|sentences|Reviews)")


def read_rows(path: Path, emotions: Sequence[str] = EMOTIONS) -> Iterator[Row]:
    """A fault of the whole file raises InputError by the first row; a row's gives a BadRow."""
    return _rows(path, Labels(emotions))


def read_examples(path: Path, emotions: Sequence[str] = EMOTIONS) -> list[Example]:
    """A retrieval bank. Unlabelled turns are left out, and any bad row refuses the file."""
    rows = without_bad_rows(path, _rows(path, Labels(emotions, for_bank=True)))
    examples = examples_of(item for _, item in rows if isinstance(item, Dialogue))
    if not examples:
        raise InputError(f"{path.name} has no emotion labels. Put them in a column named 'label'.")
    return examples


def without_bad_rows(path: Path, rows: Iterable[Row]) -> Iterator[Row]:
    """The first bad row refuses the file."""
    for row in rows:
        if isinstance(row.item, BadRow):
            raise InputError(f"{path.name}, row {row.number}: {row.item.error}")
        yield row


def _rows(path: Path, labels: Labels) -> Iterator[Row]:
    items = _items(path, labels)
    number = 0
    try:
        for number, item in enumerate(items, start=1):
            yield Row(number, item)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    if not number:
        raise InputError(f"{path.name} has no rows to read. Add a row with some text.")


def _items(path: Path, labels: Labels) -> Iterator[Item]:
    content = read_bytes(path)
    if content.startswith(_OLD_EXCEL_SIGNATURE):
        raise InputError(
            f"{path.name} is an old or password-protected Office file. "
            "Save it as CSV, or as XLSX without a password."
        )
    if content.startswith(_ZIP_SIGNATURE):
        return table_items(workbook_grid(content), labels, delimited=False)
    text = unfenced(decode(content, path.name))
    suffix = path.suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        return json_items(text, labels)
    if suffix == ".xml" or _XML_START.match(text):
        return semeval_items(text, labels)
    return table_items(read_grid(text), labels, delimited=True)
