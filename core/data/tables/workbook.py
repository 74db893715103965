"""An XLSX workbook's table, as rows of cells."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from xml.parsers import expat

import openpyxl
from openpyxl.utils.escape import unescape

from core.data.files import check_size
from core.data.tables.headers import HEADER_SEARCH_ROWS, header_score
from core.errors import InputError

_EXCEL_ROWS = 1_048_576
_MAX_PARTS = 10_000
_DAMAGED = "The file is not an XLSX workbook, or is damaged. Save it again as XLSX or CSV."


def workbook_grid(content: bytes) -> Iterator[list[str]]:
    """The rows that are not empty, from the visible sheet with the best header."""
    try:
        _check_archive(content)
        values, formulas = _open(content, data_only=True), _open(content, data_only=False)
        yield from _rows(values, formulas, _choose_sheet(values, formulas))
    except InputError:
        raise
    # openpyxl has no error of its own: a damaged part raises whatever its parser runs into.
    except Exception as error:
        raise InputError(_DAMAGED) from error


def _check_archive(content: bytes) -> None:
    """Finds bombs and damage before the first row is given out."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        # zipfile reads no more of a part than its stated size.
        check_size(sum(part.file_size for part in parts), "The workbook, once unpacked,")
        # Other methods, which Excel never writes, unpack without a bound.
        methods = {part.compress_type for part in parts}
        if len(parts) > _MAX_PARTS or methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise InputError(_DAMAGED)
        for part in parts:
            if part.filename.endswith((".xml", ".rels")):
                parser = expat.ParserCreate()
                parser.EntityDeclHandler = _refuse_entity
                with archive.open(part) as stream:
                    while block := stream.read(2**22):
                        parser.Parse(block)


def _refuse_entity(*_: object) -> None:
    raise InputError("The workbook declares XML entities, which are not read. Save it as CSV.")


def _open(content: bytes, *, data_only: bool) -> openpyxl.Workbook:
    # Its warnings are about styles and drawings, which are not read.
    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False
        )


def _choose_sheet(values: openpyxl.Workbook, formulas: openpyxl.Workbook) -> str:
    scores = {}
    for sheet in values.worksheets:
        if sheet.sheet_state == "visible":
            head = islice(_rows(values, formulas, sheet.title), HEADER_SEARCH_ROWS)
            scores[sheet.title] = max(map(header_score, head), default=-1)
    best, *others = sorted(scores, key=lambda title: -scores[title])
    if others and scores[others[0]] == scores[best] > 0:
        raise InputError(
            f"The sheets {best!r} and {others[0]!r} both hold a table. "
            "Hide or remove all but the one to read."
        )
    return best


def _rows(
    values: openpyxl.Workbook, formulas: openpyxl.Workbook, title: str
) -> Iterator[list[str]]:
    """A formula with no saved result is text that began with "=", so it is given as written."""
    sheets = values[title], formulas[title]
    for sheet in sheets:
        # Many programs state a sheet's size wrongly.
        sheet.reset_dimensions()
    for number, (results, written) in enumerate(zip(*(s.values for s in sheets), strict=True)):
        if number >= _EXCEL_ROWS:
            raise InputError(_DAMAGED)
        cells = [
            _cell_text(formula if result is None else result)
            for result, formula in zip(results, written, strict=True)
        ]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield cells


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return unescape(str(value)).replace("\r\n", "\n").encode(errors="replace").decode().strip()
