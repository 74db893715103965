"""Delimited text as rows of cells, whichever separator it uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from core.data.tables.headers import HEADER_SEARCH_ROWS, header_score

# The last is in no real file. It keeps the commas of a table that has one column.
_SEPARATORS = ("\t", ",", ";", "|", "\x1f")
_SAMPLE_CHARACTERS = 200_000
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")


def read_grid(text: str) -> Iterator[list[str]]:
    """Every row that is not empty, titles and header included, with its cells stripped."""
    text = text.removeprefix("\ufeff")
    sample = text[:_SAMPLE_CHARACTERS]
    return _rows(text, max(_SEPARATORS, key=lambda separator: _fit(sample, separator)))


def _fit(sample: str, separator: str) -> tuple[int, float]:
    """How good a header this separator gives, then how even the rows are."""
    rows = list(islice(_rows(sample, separator), HEADER_SEARCH_ROWS))
    if header := max(rows, key=header_score, default=None):
        score = header_score(header)
        if score and len(header) == 1:
            return score, separator not in sample
        if score:
            return score, len(header)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return 0, max(widths.values(), default=0)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    for row in _records(text, separator):
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield cells


def _records(text: str, separator: str) -> Iterator[list[str]]:
    """Standard CSV, except that a stray quote is text and cannot swallow the rows after it."""
    lines = (match.group().rstrip("\r\n") + "\n" for match in _LINE.finditer(text))
    record_lines: list[str] = []
    again: list[str] = []

    def remember(line: str) -> str:
        record_lines.append(line)
        return line

    while True:
        source = map(remember, chain(again, lines))
        try:
            for row in csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True):
                record_lines.clear()
                yield row
            return
        except csv.Error:
            # The quote that ended the attempt may itself open a sound record.
            again = [record_lines.pop()] if len(record_lines) > 1 else []
            yield from (_split_line(line, separator) for line in record_lines)
            record_lines.clear()


def _split_line(line: str, separator: str) -> list[str]:
    mark = re.escape(separator)
    cell = rf'(?: *+"((?:[^"]|"")*+)" *+|([^{mark}]*+)){mark}'
    cells = re.findall(cell, line.removesuffix("\n") + separator)
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]
