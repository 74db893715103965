import zipfile
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from core.data import files
from core.data.rows import Sentence
from core.data.tables import read_rows
from core.errors import InputError

TABLE = [["text"], ["Cold."]]


def save(folder: Path, sheets: Mapping[str, Sequence[Sequence[object]]]) -> Path:
    workbook = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(folder / "rows.xlsx")
    return folder / "rows.xlsx"


def test_cells_read_as_they_were_typed(tmp_path: Path) -> None:
    rows: list[list[object]] = [
        ["Reviews"],
        [],
        ["ID", "Sentence", "Sentiment", "day"],
        [7.0, "NA", "Pos", datetime(2024, 3, 1)],
        [8, "=1+1", None, None, "check this"],
    ]
    path = save(tmp_path, {"About": [["Notes"]], "Data": rows})
    assert [row.item for row in read_rows(path)] == [
        Sentence(id="7", text="NA", label="positive", columns={"day": "2024-03-01"}),
        Sentence(id="8", text="=1+1", columns={"day": "", "column 5": "check this"}),
    ]


def test_two_tables_are_ambiguous(tmp_path: Path) -> None:
    with pytest.raises(InputError, match="'train' and 'test'"):
        next(read_rows(save(tmp_path, {"train": TABLE, "test": TABLE})))


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        pytest.param("<a>" + " " * 200_000 + "</a>", "once unpacked", id="bomb"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        ("<a></b>", "damaged"),
    ],
)
def test_bombs_and_damage_are_refused(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, part: str, cause: str
) -> None:
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 100_000)
    path = save(tmp_path, {"Data": TABLE})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/extra.xml", part)
    with pytest.raises(InputError, match=cause):
        next(read_rows(path))


@pytest.mark.parametrize("content", [b"PK\x03\x04cut short", b"\xd0\xcf\x11\xe0old"])
def test_other_office_files_say_how_to_save(tmp_path: Path, content: bytes) -> None:
    (tmp_path / "rows.xlsx").write_bytes(content)
    with pytest.raises(InputError, match=r"Save it .*CSV"):
        next(read_rows(tmp_path / "rows.xlsx"))
