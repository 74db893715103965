import io
import json
import subprocess
import sys

import pytest

from core import cli
from core.models.shelf import ROLES

CHAT = "Ana: The bus is at 10:30.\nBen: We will never make it.\n"


@pytest.fixture
def subtext(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            cli.main(list(map(str, arguments)))
        return stopped.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def tiny(tiny_checkpoints):
    folders = [part for role in ROLES for part in ("--checkpoint", tiny_checkpoints[role])]
    return [*folders, "--embedder", tiny_checkpoints["embedder"]]


def test_sentence_prints_a_trace_a_line(subtext, tiny):
    code, out, _ = subtext(
        "sentence",
        "The Bus was full.",
        "--target",
        "bus",
        "--opinion",
        "too crowded",
        "--json",
        *tiny,
    )
    (trace,) = map(json.loads, out.splitlines())
    assert code == 0
    assert (trace["format"], trace["target"], trace["span"], trace["opinion"]) == (
        1,
        "Bus",
        [4, 7],
        "too crowded",
    )
    assert trace["label"] == max(trace["probabilities"], key=trace["probabilities"].get)


def test_dialogue_reads_standard_input(subtext, tiny, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CHAT.encode())))
    code, out, _ = subtext("dialogue", "-", *tiny)
    assert code == 0
    assert "2. Ben: We will never make it.\n  topic" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sentence", ""], "empty"),
        (["sentence", "A fair price", "--target", "rice"], "not in the text"),
        (["sentence", "Fine", "--samples", "0"], "samples"),
        (["sentence", "Fine", "--off", "topic"], "'aspect' or 'opinion'"),
        (["sentence"], "Missing argument"),
        (["dialogue", "no-such-file.txt"], "no-such-file.txt"),
        (["train", "nothing"], "reasoner"),
    ],
)
def test_bad_input_exits_2_with_one_line(subtext, arguments, cause):
    code, out, error = subtext(*arguments)
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_turns_only_loads_no_model(tmp_path):
    (tmp_path / "chat.txt").write_text(CHAT)
    script = "import sys; sys.modules['torch'] = None; from core.cli import main; main()"
    command = [sys.executable, "-c", script, "dialogue", tmp_path / "chat.txt", "--turns-only"]
    assert json.loads(subprocess.check_output(command)) == [
        {"speaker": "Ana", "text": "The bus is at 10:30."},
        {"speaker": "Ben", "text": "We will never make it."},
    ]
