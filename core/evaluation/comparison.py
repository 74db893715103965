"""What a second run fixed and what it broke, on the verdicts that both have."""

from typing import NamedTuple

import pandas as pd
from scipy.stats import binomtest

from core.errors import InputError


class Comparison(NamedTuple):
    size: int
    accuracy_before: float
    accuracy_after: float
    fixed: pd.DataFrame
    """The second run's verdicts, with the first's label as `label_before`."""
    broke: pd.DataFrame
    p_value: float
    """McNemar's exact test, two-sided."""


def compare(before: pd.DataFrame, after: pd.DataFrame) -> Comparison:
    """Takes labelled verdicts. A pair has the same key, text, target and gold label."""
    before, after = before.align(after, join="inner", axis="index")
    same = ["text", "target", "gold"]
    paired = (before[same].fillna("") == after[same].fillna("")).all(axis="columns")
    if not paired.any():
        raise InputError("The runs share no labelled rows. Compare two runs on the same input.")
    before = before[paired]
    after = after[paired].assign(label_before=before["label"])
    fixed = after[after["correct"] & ~before["correct"]]
    broke = after[before["correct"] & ~after["correct"]]
    changed = len(fixed) + len(broke)
    return Comparison(
        size=len(after),
        accuracy_before=float(before["correct"].mean()),
        accuracy_after=float(after["correct"].mean()),
        fixed=fixed,
        broke=broke,
        p_value=float(binomtest(len(fixed), changed).pvalue) if changed else 1.0,
    )
