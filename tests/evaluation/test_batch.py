import json

import pytest

from core.errors import InputError, ModelError
from core.evaluation.chunks import isolating
from tests.evaluation.fakes import dialogue, lines_of, sentence, soups


def test_lines_keep_order_ids_and_columns(subtext, write, out):
    rows = [
        sentence("The soup came late.", "neg", id="a", table="4"),
        dialogue(("Ann", "yay, we won", "happy"), ("Bo", "We did.")),
        {"text": "The room was small and the lift was slow."},
        sentence("The soup came late.", opinion="awful"),
    ]
    subtext.batch(write(rows), out)
    first, talk, room, lift, edited = lines_of(out)
    assert (first["row"], first["id"], first["columns"]) == (1, "a", {"table": "4"})
    assert (first["aspect"], first["label"], first["gold"]) == ("price", "positive", "negative")
    assert [(t["label"], t["gold"]) for t in talk["turns"]] == [("joy", "joy"), ("neutral", None)]
    assert [(line["row"], line["target"]) for line in (room, lift)] == [(3, "room"), (3, "lift")]
    assert (edited["row"], edited["opinion"], edited["label"]) == (4, "awful", "negative")


def test_a_line_is_the_trace_that_the_sentence_gets_alone(subtext, write, out):
    run = subtext.batch(write([sentence("The soup\u2028came late.")]), out)
    assert len(lines_of(out)) == 1
    assert [run.trace("1@4")] == subtext.sentence("The soup\u2028came late.", "soup")


def test_bad_rows_are_recorded_and_do_not_split_their_chunk(subtext, write, out):
    bad = ["{oops", sentence("No such dish.", id="x"), sentence("The soup.", "superb")]
    run = subtext.batch(write([*soups(2), *bad, *soups(35)]), out, blame=False)
    assert [line["row"] for line in lines_of(out)] == list(range(1, 41))
    assert run.bad_rows["row"].tolist() == [3, 4, 5]
    assert lines_of(out)[3]["id"] == "x"
    assert lines_of(out)[3]["error"].startswith('The target "soup" is not in the text.')
    assert subtext.sentiment.reasoner.batches == [29, 8]


def test_a_row_that_a_model_fails_on_is_the_only_one_lost(subtext, write, out):
    run = subtext.batch(write([*soups(2), sentence("The soup, mumble."), *soups(1)]), out)
    assert run.frame["row"].tolist() == [1, 2, 4]
    assert "only empty answers" in run.bad_rows["error"][0]


def test_a_model_that_fails_while_rows_are_isolated_marks_none_bad():
    probes = iter([None, ModelError("gone")])

    def read(items):
        raise ModelError("failed")

    def probe():
        if fault := next(probes):
            raise fault

    with pytest.raises(ModelError, match="gone"):
        isolating(read, {1: "a", 2: "b"}, probe)


def test_a_file_of_bad_rows_is_still_a_run(subtext, write, out):
    run = subtext.batch(write(["{oops", "{again"]), out)
    assert (len(run), len(run.bad_rows), len(run.scores()), len(run.slices())) == (0, 2, 0, 0)


def test_each_switch_reaches_its_own_pipeline(subtext, write, out):
    rows = [*soups(1), dialogue(("A", "Hello there."), ("B", "Hello."))]
    subtext.batch(write(rows), out, off=["retrieval", "opinion", "topic"])
    first, second = lines_of(out)
    assert (first["aspect"], first["opinion"], first["label"]) == ("price", "", "neutral")
    assert second["options"]["off"] == ["topic", "retrieval"]
    assert (second["turns"][1]["topic"], second["turns"][1]["retrieved"]) == ("", None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"off": ["topic"]}, "topic is a step for dialogues"),
        ({"off": "colour"}, "no step colour"),
        ({"sample": 2}, "no setting sample"),
        ({"samples": 0}, "samples: "),
        ({"conventions": "iemocap"}, "no set of conventions iemocap"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(subtext, write, out, options, message):
    with pytest.raises(InputError, match=message):
        subtext.batch(write(soups(1)), out, **options)
    assert not out.exists()


def test_progress_counts_rows_and_then_errors(subtext, write, out):
    seen = []
    subtext.batch(write(soups(33)), out, on_progress=seen.append)
    assert [progress[:3] for progress in seen] == [
        *(("rows", done, 33) for done in (0, 32, 33)),
        *(("blame", done, 22) for done in (0, 8, 16, 22)),
    ]
    assert (seen[0].seconds_left, seen[2].seconds_left) == (None, 0)


def test_the_command_prints_scores_only_for_labelled_rows(command, write, out):
    code, printed, errors = command("batch", write(soups(6)), "--out", out)
    assert (code, "6/6" in errors) == (0, True)
    assert printed.splitlines()[1].split()[:4] == ["sentences", "6", "accuracy", "33.3"]
    assert printed.splitlines()[-1] == "Errors by step: opinion 2, aspect 2"
    unlabelled = write([sentence("The soup came.")])
    assert command("batch", unlabelled, "--out", out, "--overwrite")[:2] == (0, "")


def test_the_command_reports_what_a_run_object_does(command, subtext, write, out):
    rows = write([*soups(7), "{oops", dialogue(("A", "yay", "joy"), ("B", "Well.", "anger"))])
    summary = json.loads(command("batch", rows, "--out", out, "--json")[1])
    assert (summary["rows"], summary["bad_rows"]) == (9, 1)
    assert summary["scores"] == subtext.batch(rows, out).scores().to_dict("records")


def test_a_missing_file_or_a_folder_exits_2_with_one_line(command, write, tmp_path, out):
    for file, target in ((tmp_path / "no.csv", out), (tmp_path, out), (write(soups(1)), tmp_path)):
        code, printed, errors = command("batch", file, "--out", target)
        assert (code, printed, errors.count("\n")) == (2, "", 1)
