"""What a reader is given, what it returns, and the draft that holds it to the limits."""

import re
from typing import NamedTuple

from core.data.limits import MAX_TEXT_CHARACTERS, MAX_TURNS, check_length, check_turn_count
from core.data.rows import Record, Turn
from core.errors import InputError

# Room for headers and markup around the most turns, and the longest, that are allowed.
MAX_LINES = 20 * MAX_TURNS
MAX_RAW_TURN_CHARACTERS = 2 * MAX_TEXT_CHARACTERS
MAX_CHARACTERS = MAX_TURNS * (MAX_TEXT_CHARACTERS + 1_000)

INVISIBLE = "\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069"

_SURROGATE = re.compile("[\ud800-\udfff]")


class LeftOut(Record):
    """Input that is in no turn. `line` counts from 1, and is None where lines mean nothing."""

    line: int | None
    text: str
    reason: str


class Transcript(Record):
    kind: str
    turns: tuple[Turn, ...]
    left_out: tuple[LeftOut, ...] = ()


class Line(NamedTuple):
    """`opens` says whether the layout starts a turn here; None leaves it to the wording."""

    number: int
    text: str
    opens: bool | None = None

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


def split_lines(text: str) -> list[Line]:
    lines = [Line(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1)]
    for line in lines:
        check_raw_length(line.text, line.number)
    return lines


def check_raw_length(text: str, line: int) -> None:
    """Refuses, before any pattern runs over it, text that markup cannot explain the length of."""
    if len(text) > MAX_RAW_TURN_CHARACTERS:
        check_length(text, f"The turn at line {line}")


def check_line_count(count: int) -> None:
    if count > MAX_LINES:
        raise InputError(
            f"The dialogue is too long: the limit is {MAX_TURNS:,} turns on {MAX_LINES:,} lines."
        )


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’»)]*_ ").endswith(tuple(".!?…。！？"))


class _Speech(NamedTuple):
    """A turn that is still being read."""

    line: int | None
    speaker: str | None
    parts: list[str]


class Draft:
    """Collects turns, and what is left out, in reading order."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self._turns: list[Turn] = []
        self._left_out: list[LeftOut] = []
        self._speech: _Speech | None = None

    def start(self, line: int | None, speaker: str | None, text: str = "") -> None:
        self._close()
        self._speech = _Speech(line, speaker or None, [text])

    def extend(self, line: int, text: str, joint: str = "\n") -> None:
        """Adds to the open turn. Above the first turn, a sentence is speech and a title is not."""
        if self._speech:
            if text or self._speech.parts[-1]:
                self._speech.parts.extend((joint, text))
        elif ends_sentence(text):
            self.start(line, None, text)
        else:
            self.leave_out(line, text, "above the first message")

    def leave_out(self, line: int | None, text: str, reason: str) -> None:
        if text := _trim(text):
            self._left_out.append(LeftOut(line=line, text=text, reason=reason))
            check_line_count(len(self._left_out))

    def finish(self) -> Transcript:
        self._close()
        if not self._turns:
            raise InputError(
                f"Read as {self.kind}, the text has no speech. "
                "Give one turn per line, as Name: text."
            )
        left_out = sorted(self._left_out, key=lambda item: item.line or 0)
        return Transcript(kind=self.kind, turns=tuple(self._turns), left_out=tuple(left_out))

    def _close(self) -> None:
        speech, self._speech = self._speech, None
        if speech is None:
            return
        text = _trim("".join(speech.parts))
        if text:
            place = f"The turn at line {speech.line}" if speech.line else None
            check_length(text, place or f"Turn {len(self._turns) + 1}")
            speaker = speech.speaker and _trim(speech.speaker)
            self._turns.append(Turn(speaker=speaker or None, text=text))
            check_turn_count(len(self._turns))
        elif speech.speaker:
            self.leave_out(speech.line, speech.speaker, "message with no text")


def _trim(text: str) -> str:
    # Half of an emoji, which a cut-off JSON escape leaves, cannot be written as UTF-8.
    return _SURROGATE.sub("\ufffd", text.strip().strip(INVISIBLE).strip())
