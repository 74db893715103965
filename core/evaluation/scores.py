"""Tables of scores. Each takes the verdicts that have a gold label."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from core.evaluation.metrics import Estimate, estimate
from core.evaluation.record import RunRecord

_CALIBRATION_BINS = 10
_SMALL_SLICE = 10
_MOST_VALUES = 50


def headline(scored: pd.DataFrame, times: Sequence[int] | int, record: RunRecord) -> pd.DataFrame:
    """The model beside its direct answer and the subset's most frequent gold label.

    `times` says how many verdicts each row stands for.
    """
    rows, labels = [], record.labels
    for name, subset, metrics in _subsets(scored.assign(times=times), record):
        majority = subset.groupby("gold")["times"].sum().idxmax()
        systems = {
            "model": subset["label"],
            "direct": subset["direct"],
            "majority": pd.Series(majority, subset.index),
        }
        counts = {
            system: _counts(subset["gold"], said, labels, subset["times"])
            for system, said in systems.items()
        }
        rows += [
            (name, subset["times"].sum(), metric, system, *estimate(metric, counts[system], labels))
            for metric in metrics
            for system in systems
        ]
    return pd.DataFrame(rows, columns=["subset", "size", "metric", "system", *Estimate._fields])


def confusion(scored: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    counts = _counts(scored["gold"], scored["label"], labels)
    return pd.DataFrame(counts, pd.Index(labels, name="gold"), pd.Index(labels, name="label"))


def per_class(scored: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    names = ["precision", "recall", "f1", "size"]
    if scored.empty:
        return pd.DataFrame(columns=names)
    columns = precision_recall_fscore_support(
        _codes(scored["gold"], labels),
        _codes(scored["label"], labels),
        labels=range(len(labels)),
        average=None,
        zero_division=0,
    )
    table = pd.DataFrame(dict(zip(names, columns, strict=True)), pd.Index(labels, name="label"))
    return table.astype({"size": int})


def calibration(scored: pd.DataFrame) -> pd.DataFrame:
    """Bins of equal width, without the empty ones."""
    bins = np.minimum((scored["confidence"] * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    table = scored.groupby(bins).agg(
        size=("correct", "size"), confidence=("confidence", "mean"), accuracy=("correct", "mean")
    )
    edges = {"low": table.index / _CALIBRATION_BINS, "high": (table.index + 1) / _CALIBRATION_BINS}
    return table.assign(**edges).astype({"accuracy": float}).reset_index(drop=True)


def slices(scored: pd.DataFrame, facets: Sequence[str]) -> pd.DataFrame:
    """The worst first, but the small after all others: one wrong row is no finding.

    A facet with very many values, such as a column of ids, keeps only those that are not small.
    """
    rows = []
    for facet in facets:
        groups = scored["correct"].groupby(scored[facet]).agg(["size", "sum"])
        if len(groups) > _MOST_VALUES:
            groups = groups[groups["size"] >= _SMALL_SLICE]
        rows += [
            (facet, value, size, size - right, right / size, size < _SMALL_SLICE)
            for value, size, right in groups.itertuples()
        ]
    table = pd.DataFrame(rows, columns=["facet", "value", "size", "errors", "accuracy", "small"])
    return table.sort_values(
        ["small", "accuracy", "size"], ascending=[True, True, False], ignore_index=True
    )


def _subsets(
    scored: pd.DataFrame, record: RunRecord
) -> Iterator[tuple[str, pd.DataFrame, Sequence[str]]]:
    """What the literature reports: SemEval by domain, each with its implicit slice."""
    sentences, turns = (scored[scored["kind"] == kind] for kind in ("sentence", "dialogue"))
    groups = {"sentences": sentences}
    if record.part and record.part.corpus == "semeval14":
        groups |= dict(list(sentences.groupby("domain", sort=False)))
    if "implicit" in scored:
        groups |= {
            f"{name}, implicit": group[group["implicit"].str.lower().isin(["true", "yes", "1"])]
            for name, group in groups.items()
        }
    for name, group in groups.items():
        if len(group):
            yield name, group, ["accuracy", "macro_f1"]
    if len(turns):
        is_daily = record.settings.dialogue.conventions == "dailydialog"
        metrics = ["weighted_f1", "accuracy", "macro_f1"]
        yield "turns", turns, ["micro_f1_without_neutral", *metrics] if is_daily else metrics


def _counts(
    gold: pd.Series, predicted: pd.Series, labels: Sequence[str], times: pd.Series | None = None
) -> np.ndarray:
    if gold.empty:
        return np.zeros((len(labels), len(labels)), int)
    return confusion_matrix(
        _codes(gold, labels),
        _codes(predicted, labels),
        labels=range(len(labels)),
        sample_weight=times,
    )


def _codes(column: pd.Series, labels: Sequence[str]) -> np.ndarray:
    """scikit-learn sorts its inputs, which is slow for strings."""
    return pd.Index(labels).get_indexer(column)
