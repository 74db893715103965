"""`--data FILE`."""

import csv
from pathlib import Path

import pytest
import torch

from core.api import Subtext
from core.data import teaching
from core.errors import InputError
from core.evaluation.run import Run
from core.models.checkpoint import read_manifest
from core.training import own_data
from core.ui.dialogue_view import DialogueView
from tests.training.helpers import adapter, loss_falls

WRITTEN = ("plain", "", "Happy", "rude")


def write(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


@pytest.fixture
def chats(tmp_path):
    rows = [
        (number, turn.speaker, turn.text, label)
        for number, dialogue in enumerate(teaching.dialogues("dev")[:12])
        for turn, label in zip(dialogue.turns, WRITTEN, strict=False)
    ]
    return write(tmp_path / "chats.csv", ["dialogue_id", "speaker", "text", "label"], rows)


@pytest.fixture
def reviews(tmp_path):
    rows = [(row.text, row.target, row.label) for row in teaching.sentences("dev")[:40]]
    return write(tmp_path / "reviews.csv", ["text", "target", "label"], rows)


def test_own_emotions_reach_the_app_batch_and_evaluate(train, chats, tiny_checkpoints, monkeypatch):
    monkeypatch.setenv("SUBTEXT_DATA", "no-corpora-here")
    folder = Path(train("emotion", "--data", chats))
    labels = ["happy", "plain", "rude"]
    assert folder == Path("runs", "emotion-chats")
    assert loss_falls(folder)
    assert read_manifest(folder).details == {"conventions": ["own", "everyday"], "labels": labels}

    folders, embedder = [folder, tiny_checkpoints["commonsense"]], tiny_checkpoints["embedder"]
    subtext = Subtext(folders, bank=chats, embedder=str(embedder))
    view = DialogueView.of(subtext.emotion)
    list(view.read("Ana: We won.\nBen: At last.", view.options.conventions, None, 1))
    assert list(view.trace.turns[1].probabilities) == labels
    assert view.trace.turns[1].retrieved.label in labels
    assert "plain" in view.html()
    subtext.batch(chats, "own.jsonl", blame=False)
    assert Run.open("own.jsonl").record.labels == labels
    everyday = subtext.evaluate("everyday-dialogues", "dev", 1, "everyday.jsonl", blame=False)
    assert "joy" in everyday.record.labels


def test_own_emotions_go_on_from_a_given_checkpoint(train, chats, tiny_checkpoints):
    start, still = tiny_checkpoints["emotion"], ["--learning-rate", 1e-9, "--epochs", 1]
    folder = Path(train("emotion", "--data", chats, "--checkpoint", start, *still))
    assert not (folder / "work" / "warmup").exists()
    torch.testing.assert_close(adapter(folder), adapter(start))


def test_own_sentences_train_polarity_until_the_file_changes(train, reviews, tiny_checkpoints):
    options = ["--data", reviews, "--method", "qlora", "--limit", 8, "--epochs", 9]
    folder = Path(train("polarity", *options))
    assert loss_falls(folder)
    assert read_manifest(folder).training["keep_best"] is True
    subtext = Subtext([folder, tiny_checkpoints["reasoner"]])
    (trace,) = subtext.sentence("The tent leaks.", "tent", off=["aspect", "opinion"])
    assert sum(trace.probabilities.values()) == pytest.approx(1)
    reviews.write_text(reviews.read_text("utf-8").replace("positive", "neutral"), "utf-8")
    assert "other settings or data" in train("polarity", *options, code=2)


def test_dev_shares_no_text_with_train(tmp_path):
    rows = [(f"Tent {n} and its poles", t, "neutral") for n in range(20) for t in ("Tent", "poles")]
    train, dev = own_data.sentences(write(tmp_path / "a.csv", ["text", "target", "label"], rows))
    assert (len(train), len(dev)) == (36, 4)
    assert {row.text for row in train}.isdisjoint(row.text for row in dev)


@pytest.mark.parametrize(
    ("read", "rows", "message"),
    [
        (own_data.sentences, [("Fine", "neutral"), ("Hm", "so-so")], "row 2: The label 'so-so'"),
        (own_data.sentences, [("Fine", "neutral"), ("Hm", "")], "1 different labelled sentences"),
        (own_data.dialogues, [("Fine", "calm")], "holds no dialogues"),
    ],
)
def test_an_unusable_file_is_refused(read, rows, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "rows.csv", ["text", "label"], rows))
