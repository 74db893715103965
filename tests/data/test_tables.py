import csv
import io
import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.rows import EMOTIONS, Dialogue, Example, Sentence, Turn
from core.data.tables import BadRow, read_examples, read_rows
from core.data.tables.grid import read_grid
from core.data.tables.items import Item
from core.errors import InputError

CLEAN = 'id,text,target,label,shop\n007,"Cold, again.",soup,negative,Zoë’s\n8,NA,None,,\n'
SENTENCES = [
    Sentence(
        id="007", text="Cold, again.", target="soup", label="negative", columns={"shop": "Zoë’s"}
    ),
    Sentence(id="8", text="NA", target="None", columns={"shop": ""}),
]
CELLS = st.text("ab ,;\t|\"'\n=é😀", min_size=1).map(str.strip).filter(bool)
PIECES = [*'",;\t\r\n[]{}:<>1 ', "text", "label", "speaker", "id", "turns", '"text"', "<sentence>"]


@pytest.fixture(scope="module")
def path(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("tables") / "upload"


def read(path: Path, text: str, emotions: tuple[str, ...] = EMOTIONS) -> list[Item]:
    path.write_bytes(text.encode())
    rows = list(read_rows(path, emotions))
    assert [row.number for row in rows] == list(range(1, len(rows) + 1))
    return [row.item for row in rows]


def outline(items: list[Item]) -> list[object]:
    """Each sentence's text, each dialogue's texts, and None for a bad row."""
    return [
        [turn.text for turn in item.turns]
        if isinstance(item, Dialogue)
        else getattr(item, "text", None)
        for item in items
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",\n").replace("shop,", "shop"),
        CLEAN.replace("\n", "\n\n,,,,\n"),
        CLEAN.replace("\n8", "\nid,text,target,label,shop\n8"),
        CLEAN.replace("negative", "Ｎｅｇａｔｉｖｅ."),
        "Reviews\nComments, March\n\n" + CLEAN,
        "sep=;\nid;text;target;label;shop\n007;Cold, again.;soup;negative;Zoë’s\n8;NA;None",
        "ID\tSentence\tAspect\tPolarity\tshop\n007\tCold, again.\tsoup\tNEG\tZoë’s\n"
        "8\tNA\tNone\tNA",
        'id | Review | Aspect Term | Gold | shop\n007 | "Cold, again." | soup | Bad | Zoë’s\n'
        "8|NA|None",
    ],
)
def test_untidy_tables_read_like_the_clean_one(path: Path, text: str) -> None:
    assert read(path, text) == SENTENCES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_other_encodings(path: Path, encoding: str) -> None:
    path.write_bytes(CLEAN.encode(encoding))
    assert [row.item for row in read_rows(path)] == SENTENCES


def test_aspect_is_a_step_beside_a_target(path: Path) -> None:
    assert read(path, "text,target,aspect,opinion\nCold.,soup,heat,too low") == [
        Sentence(text="Cold.", target="soup", aspect="heat", opinion="too low")
    ]


def test_a_single_column_keeps_its_commas(path: Path) -> None:
    text = 'Reviews\n\ntext\nCold, again; sigh\n"Hot, at last"\nNone'
    assert outline(read(path, text)) == ["Cold, again; sigh", "Hot, at last", "None"]


def test_stray_quotes_swallow_no_rows(path: Path) -> None:
    text = 'id\ttext\n1\t"Fresh" they said\n2\t"Never closed\n3\tPlain\n4\t"Two\nlines"\n5\t"Last'
    expected = ['"Fresh" they said', '"Never closed', "Plain", "Two\nlines", '"Last']
    assert outline(read(path, text)) == expected


def test_unnamed_and_repeated_columns_are_kept(path: Path) -> None:
    columns = {"column 1": "0", "note (column 3)": "a", "note (column 4)": "b", "author": "Ada"}
    assert read(path, ",text,note,note,author\n0,Hi,a,b,Ada") == [
        Sentence(text="Hi", columns=columns)
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,Cold, again,negative", "4 fields"),
        ("2,Cold, bad,", "4 fields"),
        ("2,,negative", "no text"),
        ("2,Cold,1", "is a number"),
        ("2,Cold,mixed", "is unknown"),
        ("2,Cold,angry", "speaker or dialogue_id"),
        pytest.param(f"2,{'x' * 200_000},negative", "limit is 5,000", id="long"),
    ],
)
def test_a_bad_row_keeps_its_cells_and_the_rest_go_on(path: Path, row: str, cause: str) -> None:
    items = read(path, f"id,text,label\n1,Hot,positive\n{row}\n3,Fine,neutral")
    assert outline(items) == ["Hot", None, "Fine"]
    bad = items[1]
    assert isinstance(bad, BadRow) and cause in bad.error and bad.id == "2"
    assert set(bad.columns.values()) >= {cell.strip() for cell in row.split(",") if cell}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("text,label\n", "no rows"),
        ("Cold soup,negative\nHot tea,positive", "named 'text'"),
        ("text,label\nCold,0\nHot,1", "holds numbers"),
        ("review,tweet\nCold,Hot", "could be the text column"),
        ('[{"text": "Hi"},\n{"text": ]', "line 2"),
    ],
)
def test_a_fault_of_the_file_comes_before_any_row(path: Path, text: str, cause: str) -> None:
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        next(read_rows(path))


def test_melds_layout(path: Path) -> None:
    text = (
        "Sr No.,Utterance,Speaker,Emotion,Sentiment,Dialogue_ID\n"
        "1,It came!,Ada,Happy,positive,0\n2,Oh.,Bo,neutral,neutral,0\n3,Out.,Cy,anger,negative,2"
    )
    items = read(path, text)
    assert outline(items) == [["It came!", "Oh."], ["Out."]]
    assert [item.id for item in items] == ["0", "2"]
    assert isinstance(items[0], Dialogue)
    assert items[0].turns[0] == Turn(
        speaker="Ada",
        text="It came!",
        label="joy",
        columns={"Sr No.": "1", "Sentiment": "positive"},
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,speaker,text\n1,A,a\n2,B,b\n3,A,c", [["a", "b", "c"]]),
        ("id,speaker,text\n1,A,a\n1,B,b\n2,A,c", [["a", "b"], ["c"]]),
        ("Conversation ID,text\n1,a\n,b\n2,c", [["a", "b"], ["c"]]),
        ("text,dialogue_id\na,1\nb,b,2\nc,2\nd,3", [["a"], None, ["d"]]),
        pytest.param("speaker,text\n" + "A,a\n" * 5001, [None], id="long"),
    ],
)
def test_turns_group_into_dialogues(path: Path, text: str, expected: list[object]) -> None:
    assert outline(read(path, text)) == expected


def test_a_speaker_is_the_same_however_accents_are_stored(path: Path) -> None:
    (dialogue,) = read(path, "speaker,text\nZoë,Hi\nZoe\u0308,Bye")
    assert isinstance(dialogue, Dialogue)
    assert {turn.speaker for turn in dialogue.turns} == {"Zoë"}


def test_synonyms_map_onto_the_emotions_in_use(path: Path) -> None:
    assert read(path, "speaker,text,emotion\nA,Out.,Anger", ("mad", "joyful")) == [
        Dialogue(turns=(Turn(speaker="A", text="Out.", label="mad"),))
    ]


def test_json_lines_and_lists_agree(path: Path) -> None:
    rows = [
        {"id": 1, "Text": "Cold.", "aspect": "heat", "label": "Neg", "tags": ["a"]},
        {"id": "d", "turns": [{"speaker": "A", "text": "Hi", "label": "happy"}], "show": None},
    ]
    expected = [
        Sentence(id="1", text="Cold.", aspect="heat", label="negative", columns={"tags": '["a"]'}),
        Dialogue(id="d", turns=(Turn(speaker="A", text="Hi", label="joy"),), columns={"show": ""}),
    ]
    assert read(path, "\n\n".join(map(json.dumps, rows))) == expected
    assert read(path, json.dumps(rows, indent=2)) == expected


@pytest.mark.parametrize(
    "line",
    [
        '{"text": ',
        "[1]",
        '{"text": ["a"]}',
        '{"text": "a", "label": 1}',
        '{"turns": []}',
        '{"turns": [{"speaker": "A"}]}',
        pytest.param('{"text": ' + "[" * 100_000, id="deep"),
        pytest.param('{"text": ' * 40_000 + "1" + "}" * 40_000, id="deep and whole"),
    ],
)
def test_a_bad_json_line_stops_nothing(path: Path, line: str) -> None:
    path = path.with_suffix(".jsonl")
    assert outline(read(path, f'{line}\n{{"text": "a\u2028b \\ud83d"}}')) == [None, "a\u2028b ?"]


@pytest.mark.parametrize(
    "text",
    [
        "text,emotion\nYay,Happy\nHm,\nAs if,Scorn",
        '{"text": "Yay", "label": "joy"}\n{"turns": ["Hm", {"text": "As if", "label": "SCORN"}]}',
    ],
)
def test_a_bank_keeps_labels_of_its_own(path: Path, text: str) -> None:
    path.write_text(text)
    assert read_examples(path, EMOTIONS) == [
        Example(text="Yay", label="joy"),
        Example(text="As if", label="scorn"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"), [("text\nYay", "no emotion labels"), ("text,label\na,joy\nb,3", "row 2")]
)
def test_a_faulty_bank_is_refused(path: Path, text: str, cause: str) -> None:
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        read_examples(path, EMOTIONS)


def test_importing_loads_no_spreadsheet_library() -> None:
    code = "import sys, core.data.tables; assert not {'pandas', 'openpyxl'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(CELLS, min_size=2, max_size=2), max_size=5), st.sampled_from(",;\t|"))
def test_written_cells_come_back(rows: list[list[str]], separator: str) -> None:
    table = [["text", "note"], *rows]
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows(table)
    assert list(read_grid(written.getvalue())) == table


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.sampled_from(["", "text,label\n", "id;speaker;text\n", '{"text":', "<sentences>"]),
    st.lists(st.sampled_from(PIECES), max_size=30),
)
def test_any_text_gives_rows_or_one_line(path: Path, start: str, pieces: list[str]) -> None:
    with suppress(InputError):
        for item in read(path, start + "".join(pieces)):
            assert not isinstance(item, BadRow) or "\n" not in item.error
