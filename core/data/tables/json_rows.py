"""JSON Lines, or a JSON list, with a sentence or a dialogue in each object."""

import json
import re
from collections.abc import Iterator
from typing import Any

from core.data.limits import check_turn_count
from core.data.rows import Dialogue, Turn
from core.data.tables.headers import SENTENCE_SYNONYMS, TURN_SYNONYMS, Synonyms, find_roles
from core.data.tables.items import BadRow, Fields, Item, make_sentence, make_turn, split_fields
from core.data.tables.labels import Labels
from core.errors import InputError

_DIALOGUE_SYNONYMS: Synonyms = {
    "turns": ("turns", "utterances messages", "dialogue dialog conversation"),
    "id": ("id", "dialogueid dialogid conversationid convid"),
}
_TURN_SYNONYMS: Synonyms = {role: TURN_SYNONYMS[role] for role in ("text", "speaker", "label")}
_SPANS_LINES = re.compile(r"\s*(?:\[|\{[ \t]*[\r\n])")
_LIST_THEN_ROWS = re.compile(r"\s*\[.*\][ \t\r]*\n\s*[{\[]")
_LINE = re.compile(r"\S[^\r\n]*")
_TOO_LARGE = "The JSON is nested too deeply or holds an enormous number. Remove that value."


def json_items(text: str, labels: Labels) -> Iterator[Item]:
    if _SPANS_LINES.match(text) and not _LIST_THEN_ROWS.match(text):
        document = _parse(text)
        for row in document if isinstance(document, list) else [document]:
            yield _item(row, labels)
        return
    for line in _LINE.finditer(text):
        try:
            yield _item(_parse(line.group()), labels)
        except InputError as error:
            yield BadRow(error=str(error), columns={"line": line.group()})


def _parse(text: str) -> Any:
    try:
        # pandas writes a missing value as NaN.
        return json.loads(text, strict=False, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " if "\n" in text else ""
        raise InputError(
            f"The JSON is not valid at {place}column {error.colno} ({error.msg}). "
            "Write one whole object on each line, or one list of objects."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(_TOO_LARGE) from error


def _item(row: Any, labels: Labels) -> Item:
    if not isinstance(row, dict):
        error = 'The row is not a JSON object. Write it as {"text": "..."}.'
        return BadRow(error=error, columns={"line": _as_text(row)})
    row_id = None
    try:
        keys = _keys_by_role(row, _DIALOGUE_SYNONYMS)
        row_id = _as_text(row.get(keys.get("id"))).strip() or None
        if isinstance(row.get(keys.get("turns")), list):
            return _dialogue(row, keys, row_id, labels)
        if labels.for_bank:
            fields = _fields(row, TURN_SYNONYMS)
            dialogue_id = fields.by_role.get("dialogue") or None
            return Dialogue(id=dialogue_id, turns=(make_turn(fields, labels),))
        return make_sentence(_fields(row, SENTENCE_SYNONYMS), labels)
    except InputError as error:
        return BadRow(error=str(error), id=row_id, columns=_cells(row))


def _dialogue(
    row: dict[str, Any], keys: dict[str, str], row_id: str | None, labels: Labels
) -> Dialogue:
    turns = row[keys["turns"]]
    if not turns:
        raise InputError("The dialogue has no turns. Add some, or remove the row.")
    check_turn_count(len(turns))
    return Dialogue(
        id=row_id,
        turns=tuple(_turn(number, turn, labels) for number, turn in enumerate(turns, start=1)),
        columns=_cells({key: value for key, value in row.items() if key not in keys.values()}),
    )


def _turn(number: int, turn: Any, labels: Labels) -> Turn:
    try:
        row = turn if isinstance(turn, dict) else {"text": turn}
        return make_turn(_fields(row, _TURN_SYNONYMS), labels)
    except InputError as error:
        raise InputError(f"Turn {number}: {error}") from error


def _fields(row: dict[str, Any], synonyms: Synonyms) -> Fields:
    keys = _keys_by_role(row, synonyms)
    for role, key in keys.items():
        if role != "id" and isinstance(row[key], list | dict):
            raise InputError(f"{key!r} holds a list or an object. Give it one string.")
    return split_fields(_cells(row), {role: _as_text(key) for role, key in keys.items()})


def _keys_by_role(row: dict[str, Any], synonyms: Synonyms) -> dict[str, str]:
    keys = list(row)
    return {role: keys[column] for role, column in find_roles(keys, synonyms).items()}


def _cells(row: dict[str, Any]) -> dict[str, str]:
    return {_as_text(key): _as_text(value) for key, value in row.items()}


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    try:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    except RecursionError as error:
        raise InputError(_TOO_LARGE) from error
    # Half of an escaped emoji is valid JSON, but cannot be written to a file again.
    return text.encode(errors="replace").decode()
