"""The benchmarks' metrics, with bootstrap intervals.

Each is computed from confusion counts shaped (..., gold, predicted), so that thousands of
resamples take one call.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_RESAMPLES = 2000
_SEED = 0


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def accuracy(counts: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    hits, gold, _ = _totals(counts)
    return _ratio(hits.sum(-1), gold.sum(-1))


def macro_f1(counts: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    """Over the labels that are gold or predicted, as scikit-learn has it."""
    hits, gold, predicted = _totals(counts)
    return _ratio(_ratio(2 * hits, gold + predicted).sum(-1), (gold + predicted > 0).sum(-1))


def weighted_f1(counts: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    hits, gold, predicted = _totals(counts)
    return _ratio((_ratio(2 * hits, gold + predicted) * gold).sum(-1), gold.sum(-1))


def micro_f1_without_neutral(counts: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    """Neutral rows stay in, so calling one happy is a false positive."""
    felt = np.array(labels) != "neutral"
    hits, gold, predicted = (total[..., felt].sum(-1) for total in _totals(counts))
    return _ratio(2 * hits, gold + predicted)


METRICS = {
    metric.__name__: metric
    for metric in (accuracy, macro_f1, weighted_f1, micro_f1_without_neutral)
}
METRIC_NAMES = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "weighted_f1": "weighted F1",
    "micro_f1_without_neutral": "micro-F1 without neutral",
}


def estimate(metric: str, counts: np.ndarray, labels: Sequence[str]) -> Estimate:
    """A 95% percentile interval. Resampling verdicts is a multinomial draw over the cells."""
    size = counts.sum()
    draws = np.random.default_rng(_SEED).multinomial(size, counts.ravel() / size, _RESAMPLES)
    resampled = METRICS[metric](draws.reshape(-1, *counts.shape), labels)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(float(METRICS[metric](counts, labels)), float(low), float(high))


def _totals(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return counts.diagonal(axis1=-2, axis2=-1), counts.sum(-1), counts.sum(-2)


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.maximum(whole, 1)
