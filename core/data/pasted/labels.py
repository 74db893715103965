"""Finds the lines that open with a speaker's name, judging each against the whole dialogue."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from core.data.pasted.clock import ANY_TIME, GAP, PAD, STAMP
from core.data.pasted.names import (
    EXTENSION,
    MAX_NAME_CHARACTERS,
    Likeness,
    clean_name,
    is_name,
    likeness,
)
from core.data.pasted.transcript import Line

BRACKETED_STAMP = rf"[\[(](?:{STAMP}|{ANY_TIME})(?: ?[-–] ?{ANY_TIME})?[\])]"

_NAME = rf"([^:：\s][^:：]{{0,{MAX_NAME_CHARACTERS}}}?)"
# Not the colon of 10:30, https://, C:\, std::string, an emoticon or an :emoji_code:.
_COLON = (
    r"(?!(?<=\d)[:：]\d\d(?!\d?:)|://|:\\|::|:-?[()DPp/|3](?:\W|$)|(?<= ):[\w+-]{1,40}:"
    r"|(?<=mailto):)[:：]"
)
_LEADING_STAMP = re.compile(rf"(?:{BRACKETED_STAMP}|{STAMP}(?=\s)){PAD}(?:[-–—|:]{GAP})?")
_WITH_COLON = tuple(
    re.compile(pattern)
    for pattern in (
        r"(You|ChatGPT|Copilot|Gemini) said:$",
        rf"\[{_NAME}\]{PAD}{_COLON}",
        rf"{_NAME}{PAD}(?:{BRACKETED_STAMP}|{STAMP}(?=: )){PAD}[:：]",
        rf"{_NAME}{PAD}{_COLON}",
    )
)
_WITHOUT_COLON = tuple(
    re.compile(pattern)
    for pattern in (
        rf"<[@+]?{_NAME}>\s",
        rf"[\[【]{_NAME}(?:\]\s|】)",
        rf"{_NAME}(?: [-–—] |> |\t)",
        r"([A-Z][A-Z .]{1,30}[A-Z])\. ",
    )
)
_LAST_ASIDE = re.compile(r"(.*\S) ?[(\[]([^()\[\]]+)[)\]]")
_MANNER = re.compile(rf"{EXTENSION}|(?:to|aside|[a-z]+(?:ly|ing|s))\b(?!/).*")


class Label(NamedTuple):
    name: str
    text: str
    direction: str = ""
    stamped: bool = False


def find_speakers(lines: Sequence[Line]) -> dict[int, Label]:
    """The label of each line that names its speaker, by line number; none for bare lines."""
    written = [line for line in lines if line.text]
    speakers = _with_colon(written)
    return _without_colon(written) or speakers if len(speakers) < len(written) else speakers


def split_label(text: str, layouts: Sequence[re.Pattern[str]] = _WITH_COLON) -> Label | None:
    """The line as a name and its speech, whether or not the name looks like one."""
    text = text.strip()
    stamp = _LEADING_STAMP.match(text)
    for layout in layouts:
        if match := layout.match(text, stamp.end() if stamp else 0):
            name, direction = clean_name(match[1]), ""
            aside = _LAST_ASIDE.fullmatch(name)
            if aside and _MANNER.fullmatch(aside[2]):
                name, direction = aside.groups()
            return Label(name, text[match.end() :].strip(), direction, bool(stamp))
    return None


def is_named(text: str) -> bool:
    label = split_label(text)
    return label is not None and is_name(label.name)


def _with_colon(lines: Sequence[Line]) -> dict[int, Label]:
    labels = {
        line: label
        for line in lines
        if line.opens is not False and (label := split_label(line.text))
    }
    uses = Counter(label.name.casefold() for label in labels.values())
    looks = {label.name: likeness(label.name) for label in labels.values()}
    if uses["question"] and uses["answer"]:
        looks.update(Question=Likeness.NAME, Answer=Likeness.NAME)

    speakers: dict[int, Label] = {}
    first: Line | None = None
    for line, label in labels.items():
        look = looks[label.name]
        if uses[label.name.casefold()] > 1:
            speaks = look is not Likeness.PROSE
        elif line.opens or (first and label.stamped and labels[first].stamped):
            speaks = look is not Likeness.PROSE or label.stamped
        elif first and not _same_layout(line, label, first, labels[first]):
            speaks = False
        else:
            speaks = look is Likeness.NAME or (
                look is Likeness.DOUBTFUL and len(labels) == len(lines) == 2
            )
        if speaks:
            speakers[line.number] = label
            first = first or line
    return speakers if _enough(speakers, lines) else {}


def _same_layout(line: Line, label: Label, first_line: Line, first: Label) -> bool:
    """A name used once must be set out like the first, or it is a heading inside a message."""
    return (
        label.stamped >= first.stamped
        and bool(label.text) >= bool(first.text)
        and (line.indent <= first_line.indent + 1 or label.name.isupper())
    )


def _enough(speakers: dict[int, Label], lines: Sequence[Line]) -> bool:
    """One or two likely names among many bare lines are colons in prose."""
    cast = {label.name for label in speakers.values()}
    openers = [line for line in lines if line.opens is not False]
    opening = [line.number in speakers for line in openers[:3]]
    if len(speakers) == 1:
        return len(openers) <= 3 and opening[0]
    return len(cast) < len(speakers) or 2 * len(speakers) >= len(openers) or opening[0]


def _without_colon(lines: Sequence[Line]) -> dict[int, Label]:
    """`<Name> text` or `Name - text`. Prose has such marks too, so most lines must agree."""
    for layout in _WITHOUT_COLON:
        speakers = {
            line.number: label
            for line in lines
            if (label := split_label(line.text, [layout])) and is_name(label.name)
        }
        if len(speakers) > max(1, len(lines) / 2):
            return speakers
    return {}
