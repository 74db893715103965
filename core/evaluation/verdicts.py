"""A run's lines as a table with one row per verdict: a sentence's target, or a dialogue's turn."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from core.data.tables.labels import Labels
from core.evaluation.keys import sentence_key, turn_key
from core.evaluation.record import Line

FACETS = (
    "length",
    "negation",
    "several_targets",
    "split_vote",
    "speaker",
    "emotion_shift",
    "example_agrees",
)
TEXTS = ("id", "speaker", "text", "target", "aspect", "opinion", "topic", "example", "commonsense")
_OUTCOME = ("gold", "label", "confidence", "correct", "direct")
_COLUMNS = tuple(dict.fromkeys(("key", "row", "kind", "turn", *TEXTS, *_OUTCOME, *FACETS)))
_ADDED_LATER = ("blame", "possible_label_error", "tags", "note", "models", "seed", "offset")

_SPLIT_MARGIN = 0.2
_LENGTHS = ((7, "1-7 words"), (15, "8-15 words"), (30, "16-30 words"))
_NEGATION = re.compile(
    r"\b(?:no|not|never|none|nobody|nothing|nowhere|neither|nor|without|hardly|barely|cannot"
    r"|(?:do|does|did|is|was|ca|wo|could|would)nt)\b|n['’]t\b",
    re.IGNORECASE,
)


class Table(NamedTuple):
    verdicts: pd.DataFrame
    """Indexed by key. `offset` is where the verdict's line starts in the file."""
    own_columns: tuple[str, ...]
    """The user's columns, as they are named in `verdicts`."""
    bad_rows: pd.DataFrame


def tabulate(lines: Iterable[tuple[int, Line]], emotions: tuple[str, ...]) -> Table:
    rows, shares, own, bad = [], [], [], []
    for offset, line in lines:
        if "error" in line:
            bad.append(line)
            continue
        for fields, verdict in _turns(line, emotions) if "turns" in line else [_sentence(line)]:
            rows.append(fields | _shared(line, verdict) | {"offset": offset})
            shares.append(verdict["probabilities"])
            own.append(line["columns"] | verdict["columns"])
    frame = pd.DataFrame(rows, columns=[*_COLUMNS, "offset"]).astype(
        dict.fromkeys([*TEXTS, *FACETS, "gold", "label", "direct"], "str")
        | {"turn": "Int64", "correct": "boolean", "confidence": "float"}
    )
    targets = frame[frame["kind"] == "sentence"].groupby("text")["target"].transform("nunique")
    frame["several_targets"] = (targets > 1).map(_yes_no).astype("str")
    columns = pd.DataFrame(own, dtype="str").rename(columns=_free_name)
    verdicts = pd.concat([frame, pd.DataFrame(shares).add_prefix("p_"), columns], axis="columns")
    bad_rows = pd.DataFrame(bad, columns=["row", "id", "error", "columns"])
    return Table(verdicts.set_index("key"), tuple(columns), bad_rows)


def _shared(line: Line, verdict: Line) -> dict[str, Any]:
    text, gold, label = verdict["text"], verdict["gold"], verdict["label"]
    words = len(text.split())
    return {
        "row": line["row"],
        "id": line["id"],
        "kind": line["kind"],
        "text": text,
        "gold": gold,
        "label": label,
        "confidence": verdict["probabilities"][label],
        "correct": gold == label if gold else None,
        "direct": verdict["direct"]["label"],
        "length": next((name for most, name in _LENGTHS if words <= most), "over 30 words"),
        "negation": _yes_no(_NEGATION.search(text)),
    }


def _sentence(line: Line) -> tuple[dict[str, Any], Line]:
    margins = [line[step]["margin"] for step in ("aspect_step", "opinion_step")]
    margin = min((margin for margin in margins if margin is not None), default=None)
    fields = {name: line[name] for name in ("target", "aspect", "opinion")} | {
        "key": sentence_key(line),
        "split_vote": None if margin is None else _yes_no(margin < _SPLIT_MARGIN),
    }
    return fields, line


def _turns(line: Line, emotions: tuple[str, ...]) -> Iterator[tuple[dict[str, Any], Line]]:
    """Where a turn has no gold label, its predicted one stands in."""
    last_felt: dict[str | int, str] = {}
    for index, turn in enumerate(line["turns"]):
        speaker, felt = turn["speaker"] or index % 2, turn["gold"] or turn["label"]
        fields = {"key": turn_key(line, index), "turn": index + 1}
        fields |= {"speaker": turn["speaker"], "topic": turn["topic"]}
        if speaker in last_felt:
            fields["emotion_shift"] = _yes_no(last_felt[speaker] != felt)
        if example := turn["retrieved"]:
            fields["example"] = example["text"]
            fields["example_agrees"] = _yes_no(_translated(example["label"], emotions) == felt)
        if inferred := turn["commonsense"]:
            fields["commonsense"] = "; ".join(filter(None, inferred.values()))
        last_felt[speaker] = felt
        yield fields, turn


@cache
def _translated(label: str, emotions: tuple[str, ...]) -> str | None:
    """A bank may say "joy" where the corpus says "happiness"."""
    return Labels(emotions, for_bank=True).emotion(label)


def _free_name(name: str) -> str:
    is_taken = name in _COLUMNS + _ADDED_LATER or name.startswith(("p_", "column:"))
    return f"column:{name}" if is_taken or name.endswith("prompt") else name


def _yes_no(holds: object) -> str:
    return "yes" if holds else "no"
