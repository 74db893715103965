"""The project's own model-written, model-labelled data, read from `assets/`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.data.rows import Commonsense, Dialogue, Example, Sentence, Turn
from core.paths import ASSETS

_TEACHING = ASSETS / "teaching"


def sentences(split: str) -> list[Sentence]:
    """Rows with their written aspect and opinion; `domain` and `opposite` are in `columns`."""
    return [
        Sentence(
            **row,
            id=row_id,
            columns={key: row[key] for key in ("domain", "opposite") if row.get(key)},
        )
        for row_id, row in _rows(_TEACHING / "sentences" / split)
    ]


def dialogues(split: str) -> list[Dialogue]:
    """Dialogues with a written topic on every turn but the first."""
    return [
        Dialogue(**row, columns={"domain": row["domain"]})
        for _, row in _rows(_TEACHING / "dialogues" / split)
    ]


def ambiguous_turns(split: str) -> list[list[Dialogue]]:
    """Readings of the same two turns: the last one's topic and example decide its label."""
    return [
        [
            Dialogue(
                id=row_id,
                turns=(
                    Turn(text=row["context"]),
                    Turn(
                        text=row["text"],
                        topic=reading["topic"],
                        example=Example(text=reading["example"], label=reading["label"]),
                        label=reading["label"],
                    ),
                ),
            )
            for reading in row["readings"]
        ]
        for row_id, row in _rows(_TEACHING / "ambiguous" / split)
    ]


def semeval_steps() -> dict[str, tuple[str, str]]:
    """The aspect and opinion written for SemEval's train rows, by row id."""
    return {row["id"]: (row["aspect"], row["opinion"]) for _, row in _rows(_TEACHING / "semeval")}


def commonsense() -> list[tuple[str, Commonsense]]:
    """First-person utterances, which ATOMIC lacks, each with its three inferences."""
    return [(row["text"], Commonsense(**row)) for _, row in _rows(_TEACHING / "commonsense")]


def starter_bank() -> list[Example]:
    return [Example(**row) for _, row in _rows(ASSETS / "bank")]


def _rows(folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for path in sorted(folder.glob("*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            for number, line in enumerate(lines, start=1):
                yield f"{path.stem}-{number}", json.loads(line)
