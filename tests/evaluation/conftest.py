import json

import pytest

from tests.evaluation import fakes


@pytest.fixture(autouse=True)
def runs_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SUBTEXT_RUNS", str(tmp_path / "runs"))
    return tmp_path / "runs"


@pytest.fixture
def subtext(tmp_path, monkeypatch):
    monkeypatch.setattr("core.sentiment.polarity.judge", fakes.judge)
    bank = tmp_path / "bank.csv"
    bank.write_text("text,label\nWhat a lovely morning,joy\n")
    return fakes.FakeSubtext(bank)


@pytest.fixture
def command(subtext, monkeypatch, capsys):
    """Runs `subtext` on the fake models, and gives its exit code, output and errors."""
    from core.cli import main

    monkeypatch.setattr("core.commands.models.Subtext", lambda *_, **__: subtext)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, arguments)))
        return stopped.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def write(tmp_path):
    def write_rows(rows, name="rows.jsonl"):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
        return tmp_path / name

    return write_rows


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"
