"""Finds the lines that open with a speaker's name, judging each against the whole dialogue."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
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
_NOT_A_SEPARATOR = (
    r"(?<=\d)[:：]\d\d(?!\d?:)|://|(?<=mailto):|:\\|::(?![\w+-]{1,40}:)"
    r"|:-?[()/|](?:\W|$)|(?<= ):(?:-?[DPp3]\b|[\w+-]{1,40}:)"
)
_COLON = rf"(?!{_NOT_A_SEPARATOR})[:：]"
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
    if len(speakers) == len(written):
        return speakers
    return _above_blocks(lines) or _without_colon(written) or speakers


def split_label(text: str, layouts: Sequence[re.Pattern[str]] = _WITH_COLON) -> Label | None:
    """The line as a name and its speech, whether or not the name looks like one."""
    text = text.strip()
    stamp = _LEADING_STAMP.match(text)
    for layout in layouts:
        if match := layout.match(text, stamp.end() if stamp else 0):
            name, direction = clean_name(match[1]), ""
            aside = _LAST_ASIDE.fullmatch(name)
            if aside and _is_direction(*aside.groups()):
                name, direction = aside.groups()
            return Label(name, text[match.end() :].strip(), direction, bool(stamp))
    return None


def is_named(text: str) -> bool:
    label = split_label(text)
    return label is not None and is_name(label.name)


def _is_direction(name: str, aside: str) -> bool:
    """True of "Ann (angrily)" and "ANN (on the phone)"; not of "Ann (Guest)" or "Ann (she/her)"."""
    in_script = name.isupper() and aside.islower() and "/" not in aside
    return in_script or bool(_MANNER.fullmatch(aside))


def _with_colon(lines: Sequence[Line]) -> dict[int, Label]:
    labels = {
        line: label
        for line in lines
        if line.opens is not False and (label := split_label(line.text))
    }
    uses = Counter(label.name.casefold() for label in labels.values())
    looks = _looks(labels.values(), uses)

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
            all_labelled = len(labels) == len(lines) > 1
            speaks = look is Likeness.NAME or (look is Likeness.DOUBTFUL and all_labelled)
        if speaks:
            speakers[line.number] = label
            first = first or line
    return speakers if _enough(speakers, lines) else {}


def _looks(labels: Iterable[Label], uses: Counter[str]) -> dict[str, Likeness]:
    looks = {name: likeness(name) for name in {label.name for label in labels}}
    lone_speaker = sum(look is not Likeness.PROSE for look in looks.values()) == 1
    interview = uses["question"] and uses["answer"]
    for name in looks:
        # Someone has to be answering a lone speaker, even if they are called "Link".
        answers = lone_speaker and uses[name.casefold()] > 1 and len(name.split()) <= 3
        if answers or (interview and name.casefold() in ("question", "answer")):
            looks[name] = Likeness.NAME
    return looks


def _same_layout(line: Line, label: Label, first_line: Line, first: Label) -> bool:
    """A name used once must be set out like the first, or it is a heading inside a message."""
    reads_on = label.text[:1].islower() and first.text[:1].isupper()
    phrase = label.name[:1].isupper() and label.name.split()[-1].islower()
    return (
        not (phrase and reads_on)
        and label.stamped >= first.stamped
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


def _above_blocks(lines: Sequence[Line]) -> dict[int, Label]:
    """Paragraphs that each have a name as their first line."""
    blocks = [
        list(block) for written, block in groupby(lines, lambda line: bool(line.text)) if written
    ]
    names = {block[0].number: clean_name(block[0].text) for block in blocks}
    named = all(
        is_name(name) and not name.endswith(".") and ":" not in name for name in names.values()
    )
    if named and len(set(names.values())) < len(blocks) and min(map(len, blocks)) > 1:
        return {number: Label(name, "") for number, name in names.items()}
    return {}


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
