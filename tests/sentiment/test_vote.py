import numpy as np
import pytest

from core.errors import ModelError
from core.models.answer import Answer
from core.sentiment.reasoner import Reply
from core.sentiment.vote import vote

REPLY = Reply("prompt", [Answer("price", 0.4), Answer("size", 0.35), Answer("bulk", 0.25)])
VECTORS = np.array([[1.0, 0.0], [0.0, 1.0], [0.0, 1.0]])


def test_two_answers_with_one_meaning_outvote_the_likeliest():
    step = vote(REPLY, VECTORS)
    assert [(sample.text, sample.group) for sample in step.samples] == [
        ("size", 0),
        ("bulk", 0),
        ("price", 1),
    ]
    assert step.margin == pytest.approx(0.2)


def test_answers_on_opposite_sides_never_share_a_group():
    step = vote(REPLY, VECTORS, ["positive", "positive", "negative"])
    assert [(sample.text, sample.group) for sample in step.samples] == [
        ("price", 0),
        ("size", 1),
        ("bulk", 2),
    ]


def test_empty_answers_have_no_say():
    step = vote(Reply("", [Answer("", 0.9), Answer("size", 0.1)]), VECTORS[:2])
    assert [(sample.text, sample.share) for sample in step.samples] == [("size", 1.0)]
    with pytest.raises(ModelError, match="empty"):
        vote(Reply("", [Answer("", 1.0)]), VECTORS[:1])
