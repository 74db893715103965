"""The main job, on the shipped checkpoints, with inputs that are in no teaching set."""

import pytest

from core import Run
from core.data import teaching
from core.data.text import twin_key
from core.evaluation.catalogue import list_runs
from core.paths import CHECKPOINTS
from core.sentiment.options import SentenceOptions


@pytest.mark.parametrize(
    ("text", "target", "label"),
    [
        ("The new phone fits right into my pocket.", "phone", "positive"),
        ("The umbrella turned inside out in the first breeze.", "umbrella", "negative"),
        ("The pharmacy is next to the post office.", "pharmacy", "neutral"),
        ("We waited 85 minutes for our dumplings.", "dumplings", "negative"),
        ("We waited 4 minutes for our dumplings.", "dumplings", "positive"),
    ],
)
def test_an_implied_sentiment_is_read(shipped, text, target, label):
    (trace,) = shipped.sentence(text, target)
    assert trace.label == label
    assert twin_key(trace.aspect) not in {"", twin_key(target)}
    assert twin_key(trace.opinion) not in twin_key(text)
    assert len(trace.opinion_step.samples) == 5


def test_curly_and_straight_quotes_give_one_verdict(shipped):
    (straight,), (curly,) = (shipped.sentence(f"The lid won{mark}t close.", "lid") for mark in "'’")
    assert curly.probabilities == straight.probabilities


def test_everyday_sentences_from_unseen_domains(shipped):
    rows = [
        row.model_copy(update={"aspect": None, "opinion": None})
        for row in teaching.sentences("dev")[::5]
        if row.target
    ]
    traces = [trace for trace, *_ in shipped.sentiment.read(rows, SentenceOptions())]
    assert sum(trace.label == trace.gold for trace in traces) >= 0.85 * len(traces)


def test_a_dialogue_gets_every_step(shipped):
    trace = shipped.dialogue(
        "Uma: The train leaves from platform four.\n"
        "Raj: I can't find my passport. What if they won't let me on?\n"
        "Uma: It's here in my bag.\n"
        "Raj: Oh, thank you, you wonderful person!"
    )
    assert [turn.label for turn in trace.turns] == ["neutral", "fear", "neutral", "joy"]
    assert "passport" in trace.turns[2].topic
    for turn in trace.turns[1:]:
        assert 0 < len(turn.topic.split()) < 10
        assert 0 < turn.retrieved.similarity < 1
        assert all(dict(turn.commonsense).values())


def test_the_shipped_runs_come_from_the_shipped_checkpoints(shipped, tmp_path, monkeypatch):
    monkeypatch.setenv("SUBTEXT_RUNS", str(tmp_path))
    listings = list_runs()
    current = shipped.sentiment.models | shipped.emotion.models
    assert len(listings) == 4
    for listing in listings:
        assert listing.record.models.items() <= current.items()
    for listing in listings[:2]:
        assert Run.open(listing.path).frame["correct"].mean() > 0.85


def test_the_checkpoints_stay_within_their_budget():
    assert sum(path.stat().st_size for path in CHECKPOINTS.rglob("*")) < 52_000_000
