"""ATOMIC's events with their xIntent, xReact and oReact."""

import csv
import json
from typing import Any, NamedTuple

from core.data.corpora import corpus_file
from core.data.rows import Commonsense
from core.data.text import twin_key


class Inference(NamedTuple):
    event: str
    relation: str
    answer: str


def recorded_prompts() -> list[dict[str, Any]]:
    """ATOMIC-2020's test sample: `head`, `relation`, reference `tails`, COMET-BART's `greedy`."""
    with corpus_file("atomic/BART-atomic_2020.json").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def train_inferences() -> list[Inference]:
    """Train rows that say something, without any event that the test prompts hold."""
    test_events = {twin_key(row["head"]) for row in recorded_prompts()}
    with corpus_file("atomic/train_x.tsv").open(encoding="utf-8", newline="") as file:
        rows = [
            Inference(row["input_text"], row["prefix"], row["target_text"])
            for row in csv.DictReader(file, delimiter="\t")
            if row["prefix"] in Commonsense.model_fields
        ]
    return [row for row in rows if _says_something(row) and twin_key(row.event) not in test_events]


def dev_inferences() -> list[Inference]:
    with corpus_file("atomic/v4_atomic_dev.csv").open(encoding="utf-8", newline="") as file:
        rows = [
            Inference(row["event"], relation, answer)
            for row in csv.DictReader(file)
            for relation in Commonsense.model_fields
            for answer in json.loads(row[relation])
        ]
    return list(filter(_says_something, rows))


def _says_something(row: Inference) -> bool:
    return twin_key(row.answer) not in {"", "none"}
