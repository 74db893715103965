import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score

from core.data.rows import EMOTIONS
from core.evaluation.metrics import estimate

REFERENCES = {
    "accuracy": accuracy_score,
    "macro_f1": lambda *pair: f1_score(*pair, average="macro"),
    "weighted_f1": lambda *pair: f1_score(*pair, average="weighted"),
    "micro_f1_without_neutral": lambda *pair: f1_score(*pair, labels=range(1, 7), average="micro"),
}


@pytest.fixture
def pair():
    """One label is never gold, and another is neither gold nor predicted."""
    random = np.random.default_rng(1)
    gold = random.choice(5, 400, p=[0.6, 0.2, 0.1, 0.07, 0.03])
    return gold, np.where(random.random(400) < 0.6, gold, random.choice(6, 400))


@pytest.mark.parametrize("metric", REFERENCES)
def test_values_are_scikit_learns(pair, metric):
    found = estimate(metric, confusion_matrix(*pair, labels=range(7)), EMOTIONS)
    assert found.value == pytest.approx(REFERENCES[metric](*pair))
    assert found.low < found.value < found.high


def test_the_interval_is_that_of_resampled_rows_and_repeats(pair):
    counts = confusion_matrix(*pair, labels=range(7))
    expected = bootstrap([pair[0] == pair[1]], np.mean, method="percentile", rng=0)
    found = estimate("accuracy", counts, EMOTIONS)
    assert found[1:] == pytest.approx(expected.confidence_interval, abs=0.005)
    assert found == estimate("accuracy", counts, EMOTIONS)


def test_always_saying_neutral_scores_nothing_without_neutral():
    counts = np.array([[8, 0], [2, 0]])
    assert estimate("micro_f1_without_neutral", counts, ["neutral", "joy"]) == (0, 0, 0)
