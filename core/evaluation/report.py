"""A run's scores for a terminal or a script. Lines are counted as they stream past."""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from core.evaluation import scores
from core.evaluation.metrics import METRIC_NAMES
from core.evaluation.record import RunFiles, RunRecord, read_lines


class Summary(NamedTuple):
    path: Path
    record: RunRecord
    bad_rows: int
    scores: pd.DataFrame
    errors_by_step: dict[str, int]


def summarise(path: Path) -> Summary:
    """Unlike a `Run` it holds no row, so a run of any length ends in the memory it began in."""
    files = RunFiles.at(path)
    record = files.require_record()
    outcomes: Counter[tuple[str | None, ...]] = Counter()
    bad_rows = 0
    for _, line in read_lines(path, record.rows):
        bad_rows += "error" in line
        for verdict in line.get("turns", [line]):
            if verdict.get("gold"):
                domain = line["columns"].get("domain") if record.part else None
                labels = verdict["gold"], verdict["label"], verdict["direct"]["label"]
                outcomes[line["kind"], domain, line["columns"].get("implicit"), *labels] += 1
    names = ["kind", "domain", "implicit", "gold", "label", "direct"]
    tally = pd.DataFrame(list(outcomes), columns=names, dtype="str")
    table = scores.headline(tally, list(outcomes.values()), record)
    steps = Counter(line["step"] for _, line in read_lines(files.blame, record.blame))
    return Summary(path, record, bad_rows, table, dict(steps.most_common()))


def as_json(summary: Summary) -> str:
    conditions = summary.record.model_dump(include={"name", "part", "settings", "models"})
    results = {
        "out": str(summary.path),
        "rows": summary.record.rows.done,
        "bad_rows": summary.bad_rows,
        "scores": summary.scores.to_dict("records"),
        "errors_by_step": summary.errors_by_step,
    }
    return json.dumps(conditions | results, ensure_ascii=False)


def as_text(summary: Summary) -> str:
    """Percentages with their 95% intervals. Empty for a run without gold labels."""
    table = [["", "size", "metric", "model", "direct answer", "majority class"]]
    for (subset, size, metric), systems in summary.scores.groupby(
        ["subset", "size", "metric"], sort=False
    ):
        estimates = 100 * systems[["value", "low", "high"]].to_numpy()
        cells = ["{:.1f} ({:.1f}-{:.1f})".format(*estimate) for estimate in estimates]
        table.append([subset, f"{size:,}", METRIC_NAMES[metric], *cells])
    if len(table) == 1:
        return ""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in table]
    if counts := [f"{step} {count}" for step, count in summary.errors_by_step.items()]:
        lines += ["", f"Errors by step: {', '.join(counts)}"]
    return "\n".join(lines)
