import pytest

from core import cli

BASES = {"polarity": "masked", "tpisa": "masked", "reasoner": "seq2seq"}


@pytest.fixture
def arguments(tiny_bases, tiny_checkpoints, tiny_corpora, tmp_path, monkeypatch, fp32):
    """Those of `subtext train` on tiny models, run from an empty folder. Later options win."""
    monkeypatch.chdir(tmp_path)

    def build(recipe, *options):
        given = [
            *("train", recipe, "--base", tiny_bases[BASES.get(recipe, "causal")]),
            *("--checkpoint", tiny_checkpoints["commonsense"]),
            *("--checkpoint", tiny_checkpoints["reasoner"]),
            *("--embedder", tiny_checkpoints["embedder"]),
            *("--limit", 4, "--epochs", 3, "--learning-rate", 1e-2, "--batch-tokens", 512),
        ]
        return list(map(str, [*given, *options]))

    return build


@pytest.fixture
def train(arguments, capsys):
    """Returns what the command printed: its result, or the last line of its error."""

    def run(recipe, *options, code=0):
        with pytest.raises(SystemExit) as stopped:
            cli.main(arguments(recipe, *options))
        out, error = capsys.readouterr()
        assert (stopped.value.code or 0) == code, error
        return error.splitlines()[-1] if code else out.strip()

    return run
