"""A row's fields, checked and made into a sentence or a turn. The same for every format."""

import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from core.data.limits import MAX_STEP_CHARACTERS, check_length
from core.data.rows import Dialogue, Record, Sentence, Turn
from core.data.tables.labels import Labels
from core.errors import InputError


class BadRow(Record):
    """A row that cannot be used. `columns` has everything that it held."""

    error: str
    id: str | None = None
    columns: dict[str, str] = {}


Item = Sentence | Dialogue | BadRow


class Row(NamedTuple):
    number: int
    """From 1. A dialogue counts once, however many lines it takes."""
    item: Item


class Fields(NamedTuple):
    by_role: dict[str, str]
    extra: dict[str, str]


def split_fields(cells: Mapping[str, str], names_by_role: Mapping[str, str]) -> Fields:
    # Composed accents make a speaker or a target match wherever it is repeated.
    return Fields(
        {
            role: unicodedata.normalize("NFC", cells.get(name, "").strip())
            for role, name in names_by_role.items()
        },
        {name: cell for name, cell in cells.items() if name not in names_by_role.values()},
    )


def make_sentence(fields: Fields, labels: Labels) -> Sentence:
    return Sentence(
        text=_text(fields),
        target=_short_field(fields, "target"),
        aspect=_short_field(fields, "aspect"),
        opinion=_short_field(fields, "opinion"),
        label=labels.polarity(fields.by_role.get("label", "")),
        id=fields.by_role.get("id") or None,
        columns=fields.extra,
    )


def make_turn(fields: Fields, labels: Labels) -> Turn:
    return Turn(
        text=_text(fields),
        speaker=_short_field(fields, "speaker"),
        label=labels.emotion(fields.by_role.get("label", "")),
        columns=fields.extra,
    )


def _text(fields: Fields) -> str:
    text = fields.by_role.get("text")
    if not text:
        raise InputError("There is no text. Fill in the 'text' field, or remove the row.")
    check_length(text, "The text")
    return text


def _short_field(fields: Fields, role: str) -> str | None:
    value = fields.by_role.get(role, "")
    check_length(value, f"The {role}", MAX_STEP_CHARACTERS)
    return value or None
