import subprocess
import sys
from pathlib import Path

import pytest

from core import Run
from core.errors import InputError, ModelError
from core.evaluation.record import RunFiles
from core.evaluation.running import Job
from core.evaluation.sources import file_source
from tests.evaluation.fakes import dialogue, soups

DIES_MID_LINE = """
import os, sys
from core.sentiment import polarity
from tests.evaluation import fakes

def die(progress):
    if progress.done == 32:
        with open(sys.argv[2], "ab") as file:
            file.write(b'{"row":33,"id":nu')
        os._exit(9)

polarity.judge = fakes.judge
fakes.FakeSubtext("starter").batch(sys.argv[1], sys.argv[2], on_progress=die)
"""


def stop_after(steps, subtext, rows, out, **options):
    running = Job(subtext, file_source(rows, **options), out).steps()
    for _ in range(steps):
        next(running)
    running.close()


def contents(out):
    files = RunFiles.at(out)
    return [path.read_bytes() for path in (files.lines, files.blame, files.record)]


@pytest.mark.parametrize("steps", range(1, 8))
def test_a_run_cancelled_anywhere_resumes_to_the_same_bytes(subtext, write, out, tmp_path, steps):
    talk = dialogue(("A", "yay", "anger"), ("B", "Well.", "neutral"))
    rows = write([*soups(30), "{oops", {"text": "The cup and the pot."}, talk, *soups(4)])
    whole = subtext.batch(rows, tmp_path / "whole.jsonl").path
    batches = subtext.sentiment.reasoner.batches
    uninterrupted = batches.copy()
    batches.clear()
    stop_after(steps, subtext, rows, out)
    subtext.batch(rows, out)
    assert contents(out) == contents(whole)
    assert batches == uninterrupted


def test_a_run_in_another_precision_is_another_run(subtext, write, out, monkeypatch):
    rows = write(soups(2))
    subtext.batch(rows, out)
    monkeypatch.setenv("SUBTEXT_PRECISION", "fp32")
    with pytest.raises(InputError, match="precision was the default, and is now fp32"):
        subtext.batch(rows, out)


def test_a_killed_run_frees_its_lock_and_drops_its_torn_line(subtext, write, out, tmp_path):
    rows = write(soups(40))
    root = Path(__file__).parents[2]
    assert (
        subprocess.run([sys.executable, "-c", DIES_MID_LINE, rows, out], cwd=root).returncode == 9
    )
    assert len(Run.open(out)) == 32
    subtext.batch(rows, out)
    assert subtext.sentiment.reasoner.batches == [8]
    assert contents(out) == contents(subtext.batch(rows, tmp_path / "whole.jsonl").path)


def test_an_unreachable_model_stops_the_run_resumably(subtext, write, out):
    rows, reasoner = write(soups(40)), subtext.sentiment.reasoner
    with pytest.raises(ModelError, match="cannot be reached"):
        subtext.batch(rows, out, on_progress=lambda p: setattr(reasoner, "is_down", p.done > 0))
    assert (len(Run.open(out)), len(Run.open(out).bad_rows)) == (32, 0)
    reasoner.is_down = False
    assert len(subtext.batch(rows, out)) == 40


def test_ctrl_c_exits_130_and_keeps_the_finished_chunks(command, subtext, write, out):
    reasoner = subtext.sentiment.reasoner
    aspects = reasoner.aspects

    def interrupted(*arguments):
        if reasoner.batches:
            raise KeyboardInterrupt
        return aspects(*arguments)

    reasoner.aspects = interrupted
    assert command("batch", write(soups(40)), "--out", out)[:2] == (130, "")
    assert len(Run.open(out)) == 32


def test_other_settings_models_or_input_are_refused(subtext, write, out):
    rows = write(soups(40))
    stop_after(2, subtext, rows, out)
    before = out.read_bytes()
    with pytest.raises(InputError, match=r"an unfinished run .* samples was 5, and is now 2"):
        subtext.batch(rows, out, samples=2)
    with pytest.raises(InputError, match="with other input"):
        subtext.batch(write(soups(41), "more.jsonl"), out)
    subtext.sentiment.reasoner.name = "other"
    with pytest.raises(InputError, match="reasoner model was rules, and is now other"):
        subtext.batch(rows, out)
    assert out.read_bytes() == before


def test_a_finished_run_is_replaced_only_when_asked(subtext, write, out):
    rows = write(soups(3))
    subtext.batch(rows, out).annotate("1@4", note="kept")
    subtext.batch(rows, out)
    assert subtext.sentiment.reasoner.batches == [3]
    with pytest.raises(InputError, match=r"a finished run .* add --overwrite"):
        subtext.batch(rows, out, off=["aspect"])
    run = subtext.batch(rows, out, off=["aspect"], overwrite=True, blame=False)
    assert (set(run.frame["aspect"]), run.blames, run.frame["note"]["1@4"]) == ({""}, {}, "kept")
    assert subtext.batch(write(soups(2)), out, overwrite=True).frame["note"]["1@4"] == ""


@pytest.mark.parametrize("steps", [0, 1, 2])
def test_a_foreign_file_is_left_alone_even_beside_an_old_record(subtext, write, out, steps):
    rows = write(soups(40))
    stop_after(steps, subtext, rows, out)
    out.write_text("my thesis")
    with pytest.raises(InputError, match="--overwrite"):
        subtext.batch(rows, out)
    assert out.read_text() == "my thesis"


def test_the_input_is_never_overwritten(subtext, write, out):
    rows = write(soups(1))
    out.symlink_to(rows)
    with pytest.raises(InputError, match="would overwrite its input"):
        subtext.batch(rows, out, overwrite=True)


def test_a_second_writer_is_refused(subtext, write, out):
    rows = write(soups(3))
    first = Job(subtext, file_source(rows), out).steps()
    next(first)
    with pytest.raises(InputError, match="Another run is writing"):
        subtext.batch(rows, out, overwrite=True)
    assert list(first)[-1][:3] == ("blame", 2, 2)


def test_blame_that_was_skipped_or_deleted_is_found_later(subtext, write, out):
    rows = write(soups(3))
    assert subtext.batch(rows, out, blame=False).blames == {}
    assert list(subtext.batch(rows, out).blames) == ["2@4", "3@4"]
    RunFiles.at(out).blame.unlink()
    assert Run.open(out).blames == {}
    assert list(subtext.batch(rows, out).blames) == ["2@4", "3@4"]
