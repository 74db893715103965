"""The scores of a run or of one slice, in the shapes that the page draws."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import plotly.graph_objects as go

from core.evaluation.metrics import METRIC_NAMES, Estimate
from core.ui import errors_charts

if TYPE_CHECKING:
    from core.evaluation.run import Run


class Score(NamedTuple):
    subset: str
    size: int
    metric: str
    estimates: list[Estimate]
    """Of the model, its direct answer and the majority class."""


@dataclass(frozen=True)
class Overview:
    scores: list[Score]
    per_class: dict[str, dict[str, Any]]
    confusion: dict[str, dict[str, int]]
    """By gold label, then by verdict."""
    label_counts: dict[str, int]
    errors_by_step: dict[str, int]
    suspects: int
    calibration_chart: go.Figure
    steps_chart: go.Figure

    @classmethod
    def of(cls, run: Run) -> Self:
        frame, by_step = run.frame, run.errors_by_step().to_dict()
        return cls(
            scores=_scores(run),
            per_class=run.per_class().to_dict("index"),
            confusion=run.confusion().to_dict("index"),
            label_counts=frame["label"].value_counts().to_dict(),
            errors_by_step=by_step,
            suspects=int(frame["possible_label_error"].sum()),
            calibration_chart=errors_charts.calibration(run.calibration()),
            steps_chart=errors_charts.errors_by_step(by_step),
        )


def _scores(run: Run) -> list[Score]:
    groups = run.scores().groupby(["subset", "size", "metric"], sort=False)
    return [
        Score(
            subset,
            size,
            METRIC_NAMES[metric],
            [Estimate(row.value, row.low, row.high) for row in systems.itertuples()],
        )
        for (subset, size, metric), systems in groups
    ]
