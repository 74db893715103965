"""The `tpisa` and `mgerc` recipes."""

import json
import re
import weakref
from pathlib import Path

import pytest
import transformers

from core.api import Subtext
from core.data.rows import POLARITIES
from core.models import causal
from core.models.checkpoint import read_manifest
from core.sentiment import verbalizer
from core.training import emotion_stages, loop
from core.ui.dialogue_view import DialogueView
from tests.mock_endpoint import fails, says
from tests.tiny import SIZES
from tests.training.helpers import loss_falls


def prepared(folder):
    return json.loads((Path(folder) / "work" / "data.json").read_text("utf-8"))


def examples_and_answers(trees):
    return [
        (re.findall(r'" (\w+)(?:,.*)?\n', branch["question"]), branch["answer"].strip())
        for tree in trees
        for branch in tree["branches"]
        if "Like" in branch["question"]
    ]


@pytest.fixture
def bert(tmp_path):
    """Its vocabulary lacks the label word "wasteful"."""
    words = verbalizer.flatten(verbalizer.default_words(without=["wasteful"]))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "waste", "##ful", *words]
    tokenizer = transformers.BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)})
    tokenizer.save_pretrained(tmp_path / "bert")
    config = transformers.BertConfig(**SIZES, vocab_size=len(pieces), num_attention_heads=4)
    transformers.set_seed(0)
    transformers.BertForMaskedLM(config).save_pretrained(tmp_path / "bert")
    return tmp_path / "bert"


def test_tpisa_resumes_its_questions_and_trains_bert(train, server, bert, tiny_checkpoints, caplog):
    url = server.url.replace("//", "//reader:a-long-password@")
    options = ["--base", bert, "--endpoint", url, "--endpoint-model", "mock", "--method", "full"]
    options += ["--limit", 2, "--epochs", 9]

    def asks_opinion(body):
        return "implicit opinion" in body["messages"][0]["content"]

    server.answer = lambda body: fails(401, "no") if asks_opinion(body) else says("price")
    assert server.host in train("tpisa", *options, code=1)
    server.answer = lambda body: says("It is good." if asks_opinion(body) else "asked again")
    folder = Path(train("tpisa", *options))

    rows, _ = prepared(folder)
    assert [(row["aspect"], "good" in row["opinion"]) for row in rows] == [("price", True)] * 4
    assert loss_falls(folder)
    assert "wasteful" in caplog.text
    assert read_manifest(folder).details["dropped"] == ["wasteful"]
    assert not any("a-long-password" in path.read_text("utf-8") for path in folder.rglob("*.json"))
    subtext = Subtext([folder, tiny_checkpoints["reasoner"]])
    (trace,) = subtext.sentence("The tent leaks.", "tent", off=["aspect", "opinion"])
    assert tuple(trace.probabilities) == POLARITIES
    assert set(verbalizer.default_words()["negative"]) - set(trace.label_words["negative"]) == {
        "wasteful"
    }


def test_a_row_that_the_endpoint_refuses_is_trained_without_steps(train, server):
    server.answer = lambda _: says("I can't assist with that.")
    options = ["--endpoint", server.url, "--endpoint-model", "shy", "--corpus", "laptop"]
    rows, _ = prepared(train("tpisa", *options, "--limit", 1, "--epochs", 1))
    assert [(row["aspect"], row["opinion"]) for row in rows] == [("", "")]


def test_mgerc_trains_in_four_bits_on_same_label_examples(train, tiny_checkpoints):
    options = ["--method", "qlora", "--same-label", "--top-k", 2, "--window", 3, "--rank", 4]
    folder = Path(train("mgerc", *options, "--corpus", "emorynlp", "--alpha", 0))
    assert loss_falls(folder)
    assert read_manifest(folder / "work" / "warmup").training["method"] == "qlora"
    trees, dev = prepared(folder)
    shown = examples_and_answers(trees)
    assert all(set(labels) == {answer} for labels, answer in shown)
    assert 2 in {len(labels) for labels, _ in shown}
    assert any(set(labels) != {answer} for labels, answer in examples_and_answers(dev))
    assert "will feel" not in json.dumps(trees)

    folders = [folder, tiny_checkpoints["commonsense"]]
    subtext = Subtext(folders, embedder=str(tiny_checkpoints["embedder"]))
    trace = subtext.dialogue([{"text": f"Line {number}."} for number in range(6)])
    assert (trace.options.conventions, trace.turns[5].seen) == ("emorynlp", (3, 6))
    view = DialogueView.of(subtext.emotion)
    view.paste("Ana: We won.\nBen: At last.")
    assert "At last." in view.html()


def test_the_topic_writer_is_freed_before_stage_two(train, monkeypatch):
    writers, alive, fit = [], [], loop.fit

    def load_causal(*arguments):
        writer = causal.load_causal(*arguments)
        writers.append(weakref.ref(writer._model))
        return writer

    def watched_fit(*arguments):
        alive.append([writer() is not None for writer in writers])
        return fit(*arguments)

    monkeypatch.setattr(emotion_stages, "load_causal", load_causal)
    monkeypatch.setattr(loop, "fit", watched_fit)
    train("mgerc", "--limit", 2, "--epochs", 1)
    assert alive == [[], [False]]
