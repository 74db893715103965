import csv
import subprocess
import sys
from pathlib import Path

import pytest

from core import Run
from core.errors import InputError
from tests.evaluation.fakes import dialogue, lines_of, sentence, soups

ROWS = [
    sentence("The soup was great.", "positive", implicit="false", cook="Ann"),
    sentence("The soup didn't come.", "negative", implicit="true", cook="Bo"),
    sentence("The soup is surely off (again).", "negative", implicit="true", cook="Ann"),
    sentence("The soup is surely fine.", "positive", implicit="false", cook="Bo"),
    sentence("=1+1 says the soup, perhaps.", "negative", note="@mine", implicit="true"),
    {"text": "The cup and the pot were both there on time."},
]


@pytest.fixture
def run(subtext, write, out):
    return subtext.batch(write(ROWS), out)


def rows_of(view):
    return view.frame["row"].tolist()


def test_the_frame_has_a_row_per_verdict(run):
    frame = run.frame
    assert frame.index.tolist() == ["1@4", "2@4", "3@4", "4@4", "5@14", "6@4", "6@16"]
    wanted = ["gold", "label", "direct", "correct", "confidence", "p_positive", "cook"]
    expected = ["negative", "positive", "neutral", False, 0.65, 0.65, "Bo"]
    assert frame.loc["2@4", wanted].tolist() == expected
    assert frame.loc["5@14", ["note", "column:note"]].tolist() == ["", "@mine"]
    assert run.trace("6@16").target == "pot"


def test_scores_leave_out_unlabelled_rows_and_stand_beside_baselines(run):
    accuracy = run.scores().query("metric == 'accuracy'")
    assert accuracy[["subset", "size", "system", "value"]].values.tolist() == [
        ["sentences", 5, "model", 2 / 5],
        ["sentences", 5, "direct", 2 / 5],
        ["sentences", 5, "majority", 3 / 5],
        ["sentences, implicit", 3, "model", 1 / 3],
        ["sentences, implicit", 3, "direct", 1 / 3],
        ["sentences, implicit", 3, "majority", 1],
    ]


def test_confusion_per_class_and_calibration(run):
    assert run.confusion().values.tolist() == [[1, 0, 1], [0, 0, 0], [2, 0, 1]]
    assert rows_of(run.filter(gold="negative", label="positive")) == [2, 5]
    assert run.per_class().loc["negative"].tolist() == pytest.approx([1 / 2, 1 / 3, 0.4, 3])
    assert run.calibration().to_dict("list") == {
        "size": [3, 2],
        "confidence": pytest.approx([0.65, 0.95]),
        "accuracy": pytest.approx([1 / 3, 1 / 2]),
        "low": [0.6, 0.9],
        "high": [0.7, 1.0],
    }


def test_slices_put_the_worst_first_and_the_small_last(subtext, write):
    rows = [
        sentence("The soup came.", label, cook=cook)
        for cook, right, wrong in (("Ann", 9, 1), ("Bo", 4, 8), ("Cy", 0, 1))
        for label in ["positive"] * right + ["negative"] * wrong
    ]
    cooks = subtext.batch(write(rows)).slices().query("facet == 'cook'")
    assert cooks[["value", "size", "errors", "small"]].values.tolist() == [
        ["Bo", 12, 8, False],
        ["Ann", 10, 1, False],
        ["Cy", 1, 1, True],
    ]


def test_every_slice_opens_its_rows(run):
    slices = run.slices()
    sizes = [len(run.filter({facet: value})) for facet, value in slices[["facet", "value"]].values]
    unlabelled = [len(run.filter({f: v}, row=6)) for f, v in slices[["facet", "value"]].values]
    assert (slices["size"] + unlabelled).tolist() == sizes
    assert rows_of(run.filter(negation="yes")) == [2]
    assert rows_of(run.filter(split_vote="yes")) == [5]
    assert rows_of(run.filter(several_targets="yes", length="8-15 words")) == [6, 6]


def test_turns_are_sliced_by_speaker_shift_and_example(subtext, write):
    turns = [("A", "yay", "happy"), ("B", "No.", "neutral"), ("A", "grr", "anger")]
    talk = dialogue(*turns, ("B", "Well.", "neutral"))
    run = subtext.batch(write([talk]), conventions="dailydialog")
    assert run.frame["emotion_shift"].dropna().to_dict() == {"1#3": "yes", "1#4": "no"}
    assert run.frame["example_agrees"].tolist() == ["yes", "no", "no", "no"]
    assert run.filter(speaker="B").frame["turn"].tolist() == [2, 4]
    assert len(run.trace("1#2").turns) == 4


def test_search_filters_and_sorting_chain(run):
    assert rows_of(run.filter(search="OFF (ag")) == [3]
    assert rows_of(run.filter(correct=False).sort()) == [4, 2, 5]
    assert rows_of(run.filter(correct=False, min_confidence=0.9)) == [4]
    assert rows_of(run.filter(keys=["3@4", "1@4"]).filter(cook="Ann")) == [1, 3]
    with pytest.raises(InputError, match="no column chef"):
        run.filter(chef="Ann")


def test_an_empty_view_gives_empty_tables(run, tmp_path):
    none = run.filter(search="zebra").filter(search="z", tag="z").sort()
    tables = none.scores(), none.per_class(), none.calibration(), none.slices()
    assert [len(table) for table in tables] == [0, 0, 0, 0]
    assert none.confusion().values.sum() == 0
    assert len(none.export(tmp_path / "none.csv").read_text("utf-8").splitlines()) == 1


def test_notes_last_and_two_windows_keep_each_others(run, out):
    other = Run.open(out)
    run.annotate("2@4", tags=["sarcasm", " sarcasm", ""], note="Ask Bo")
    other.annotate("4@4", tags="gold, odd")
    other.annotate("2@4", note="Asked Bo")
    assert Run.open(out).frame.loc["2@4", ["tags", "note"]].tolist() == [("sarcasm",), "Asked Bo"]
    assert (rows_of(run.filter(tag="odd")), rows_of(run.filter(search="asked"))) == ([4], [2])
    with pytest.raises(InputError, match="no verdict 9@0"):
        run.annotate("9@0", note="lost")


def test_csv_cells_cannot_run_as_formulas(run, tmp_path):
    with run.filter(row=5).export(tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["text"], row["column:note"]) == ("'=1+1 says the soup, perhaps.", "'@mine")
    assert row["prompt"] == '"=1+1 says the soup, perhaps." soup: price, great, it was _.'
    assert (row["seed"], row["blame"], row["turn"]) == ("0", "aspect", "")
    assert '"reasoner": "rules"' in row["models"]


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_rerun_exports_the_same_bytes(subtext, write, tmp_path, suffix):
    rows = write([*ROWS, dialogue(("A", "Hello.", "joy"), ("B", "yay", "anger"))])
    first, second = (
        subtext.batch(rows, tmp_path / name)
        .filter(correct=False)
        .export(tmp_path / f"{name}.{suffix}")
        for name in "ab"
    )
    assert first.read_bytes() == second.read_bytes()


def test_an_exported_turn_has_its_prompt_models_blame_and_note(subtext, write, tmp_path):
    run = subtext.batch(write([dialogue(("A", "Hello.", "neutral"), ("B", "yay", "anger"))]))
    run.annotate("1#2", note="hm")
    (line,) = lines_of(run.filter(correct=False).export(tmp_path / "errors.jsonl"))
    assert (line["key"], line["text"], line["note"], line["seed"]) == ("1#2", "yay", "hm", 0)
    assert (line["blame"]["step"], line["models"]["embedder"]) == ("emotion", "hashes")
    assert "A: Hello.\nB: yay\nTopic: the weather" in line["prompt"]


def test_an_export_cannot_replace_a_run(run, out):
    with pytest.raises(InputError, match="holds a run"):
        run.export(out)


def test_comparison_pairs_the_shared_rows(subtext, write):
    rows = [sentence("The soup was awful.", "negative")] * 7 + soups(1)
    before = subtext.batch(write([*rows, *soups(1)]))
    after = subtext.batch(write(rows), off=["opinion"])
    found = before.compare(after)
    assert (found.size, found.accuracy_before, found.accuracy_after) == (8, 1 / 8, 7 / 8)
    assert (len(found.fixed), found.p_value) == (7, pytest.approx(2 * (1 + 8) / 2**8))
    assert found.broke[["row", "label_before", "label"]].values.tolist() == [
        [8, "positive", "neutral"]
    ]
    assert before.compare(before).p_value == 1
    with pytest.raises(InputError, match="share no labelled rows"):
        before.compare(subtext.batch(write([sentence("The soup is other.", "neutral")])))


def test_what_is_not_a_whole_run_is_refused(run, out, write):
    with pytest.raises(InputError, match="is not a run"):
        Run.open(write(ROWS))
    out.write_bytes(out.read_bytes()[:-50])
    with pytest.raises(InputError, match="changed or damaged"):
        Run.open(out)


def test_help_imports_no_pandas_and_a_run_no_torch(run, out):
    code = (
        "import sys, core.cli; print('pandas' in sys.modules);"
        "print(len(core.Run.open(sys.argv[1]).scores()), 'torch' in sys.modules)"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", code, out], cwd=Path(__file__).parents[2]
    )
    assert printed.split() == [b"False", b"12", b"False"]
