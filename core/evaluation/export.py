"""Verdicts as CSV or JSONL. Neither holds a time or a path, so a rerun gives the same bytes."""

import csv
import json
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from core.evaluation.record import Line, encode

_FORMULA_STARTS = ("=", "+", "-", "@")
_PROMPTS = ("aspect_prompt", "opinion_prompt", "topic_prompt", "commonsense_prompt", "prompt")


def verdict_line(line: Line, turn: int | None) -> Line:
    """A dialogue's line is narrowed to one turn, whose prompt holds the history that it saw."""
    if turn is None:
        return line
    own = line["turns"][turn - 1]
    shared = {name: value for name, value in line.items() if name != "turns"}
    return shared | {"turn": turn} | own | {"columns": line["columns"] | own["columns"]}


def write_jsonl(path: Path, lines: Iterable[Line]) -> None:
    with path.open("wb") as file:
        file.writelines(map(encode, lines))


def write_csv(path: Path, frame: pd.DataFrame, lines: Iterable[Line]) -> None:
    frame = frame.assign(tags=frame["tags"].map(", ".join)).reset_index()
    cells = frame.astype(object).where(frame.notna(), "")
    # Without the byte order mark, Excel reads UTF-8 as a local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_inert, [*frame.columns, "models", "seed", *_PROMPTS]))
        for row, line in zip(cells.itertuples(index=False), lines, strict=True):
            models = json.dumps(line["models"], ensure_ascii=False)
            writer.writerow(map(_inert, [*row, models, line["seed"], *_prompts(line)]))


def _prompts(line: Line) -> list[str]:
    """In the order of `_PROMPTS`."""
    return [
        *(line.get(f"{step}_step", {}).get("prompt", "") for step in ("aspect", "opinion")),
        line.get("topic_prompt", ""),
        "\n".join(line.get("commonsense_prompts", ())),
        line["prompt"],
    ]


def _inert(cell: object) -> object:
    """A spreadsheet would run a text that starts like a formula."""
    is_live = isinstance(cell, str) and (
        cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    )
    return f"'{cell}" if is_live else cell
