"""Cuts a chat at its message headers. What a header or a notice looks like is each app's own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from core.data.pasted.clock import DIVIDER, PAD
from core.data.pasted.labels import is_named
from core.data.pasted.names import MAX_NAME_CHARACTERS, clean_name, is_name
from core.data.pasted.transcript import Draft, Transcript, check_raw_length

NAME = rf"(\S[^\n]{{0,{MAX_NAME_CHARACTERS}}}?)"
NAME_WITHOUT_COLON = rf"([^\s:：][^\n:：]{{0,{MAX_NAME_CHARACTERS}}}?)"
WORKPLACE_NAME = rf"(?!\d{{1,2}}:)([^\s:\[][^\n:?!]{{0,{MAX_NAME_CHARACTERS}}}?)"
CAPITALISED_NAME = r"((?:[^\W\da-z_][\w'’.-]{0,24}+,? ){0,3}?[^\W\da-z_][\w'’-]{0,24}?(?: \d)??)"
END = rf"{PAD}$"
EMOJI = r"(?::[\w+'-]{1,40}:|[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff])"
FILE_NAME = r"[^\n/]{1,80}\.(?i:png|jpe?g|gif|heic|webp|pdf|docx?|xlsx?|pptx?|zip|mp[34]|mov)"

_OPENING_CHARACTERS = 20_000
# "Today" is a divider between messages, and an answer when it is the whole message.
_DATE_DIVIDER = rf"(?<=\n){DIVIDER}(?=\s*+(?:(?i:new(?: messages)?)\s*+)?\Z)"
_BARE_TIME_LAST = re.compile(r"(?:^|\n|[—–] )\d{1,2}:\d\d\Z")
# A recording's title, date and length look like a header and a message.
_RECORDING_LENGTH = r"\n{1,2}(?:\d{1,2}h )?\d{1,2}m \d{1,2}s$"


@dataclass(frozen=True)
class App:
    """How an app writes a chat, as patterns that are compiled on first use.

    A header's last capturing group is the name; without it the same speaker goes on, and
    an empty name marks the app's own message. `notices` (whole lines) and `marks` (ends of
    lines) are keyed by the reason for leaving them out. `clue` must occur if it is given.
    """

    kind: str
    headers: tuple[str, ...]
    notices: dict[str, str]
    marks: dict[str, str] = field(default_factory=dict)
    clue: str = ""

    @cached_property
    def header(self) -> re.Pattern[str]:
        layouts = "|".join(self.headers)
        return re.compile(rf"^{PAD}(?:{layouts})(?!{_RECORDING_LENGTH})", re.MULTILINE)

    @cached_property
    def noise(self) -> re.Pattern[str]:
        lines = "|".join(f"({shape})" for shape in (_DATE_DIVIDER, *self.notices.values()))
        marks = (f"({shape})$" for shape in self.marks.values())
        return re.compile("|".join((rf"^{PAD}(?:{lines}){END}\n?", *marks)), re.MULTILINE)

    @cached_property
    def reasons(self) -> tuple[str, ...]:
        return ("date divider", *self.notices, *self.marks)


def read(text: str, apps: Sequence[App]) -> Transcript | None:
    """One app's chat may quote another's, so the app whose header comes first is taken."""
    opening = text[:_OPENING_CHARACTERS]
    if not re.search(r"\d(?:[:.]| ?h ?)\d\d| ago|Just now", opening):
        return None
    starts = [(start, app) for app in apps if (start := _first_header(opening, app)) is not None]
    return _read_as(text, min(starts, key=lambda found: found[0])[1]) if starts else None


def _first_header(opening: str, app: App) -> int | None:
    if not re.search(app.clue, opening, re.MULTILINE):
        return None
    named = [header for header in app.header.finditer(opening) if header.lastindex]
    if not named:
        return None
    start = named[0].start()
    above = [line for line in opening[:start].split("\n") if line.strip()]
    if len(named) == 1:
        # On its own it may be a meeting's title and time, or a line that ends in a time.
        below = opening[named[0].end() :].split("\n")[1:]
        chance = above or _BARE_TIME_LAST.search(named[0][0]) or sum(map(is_named, below)) > 1
        return None if chance else start
    quoted = above and (is_named(above[0]) or sum(map(is_named, above)) + 1 >= len(named))
    return None if quoted else start


def _read_as(text: str, app: App) -> Transcript:
    draft = Draft(app.kind)
    headers = _headers(text, app)
    header = next(headers)
    above = _without_noise(text[: header.start()], 1, app, draft)
    for number, line in enumerate(above.split("\n"), 1):
        draft.extend(number, line)

    speaker = None
    number = 1 + text.count("\n", 0, header.start())
    while True:
        following = next(headers, None)
        end = following.start() if following else len(text)
        if header.lastindex:
            speaker = clean_name(header[header.lastindex])
        body = text[header.end() : end].lstrip(" \t\n\xa0")
        body_line = number + text.count("\n", header.start(), end - len(body))
        if speaker == "":
            draft.leave_out(body_line, body, "system notice")
        else:
            speech = _without_noise(body, body_line, app, draft).strip()
            # An empty turn is listed under its name, which matters if that was really speech.
            if speech or not body or not is_name(speaker or ""):
                draft.start(number, speaker, "\n".join(map(str.strip, speech.split("\n"))))
        if following is None:
            return draft.finish()
        number += text.count("\n", header.start(), end)
        header = following


def _headers(text: str, app: App) -> Iterator[re.Match[str]]:
    position = body_start = 0
    while header := app.header.search(text, position):
        # A bare time needs a message on either side, or it is itself the message: "10:30".
        if body_start and _BARE_TIME_LAST.search(header[0]):
            says_nothing = header.start() <= body_start + 1
            if says_nothing or text[header.end() : header.end() + 2] in ("", "\n"):
                position = header.start() + 1
                continue
        yield header
        position = body_start = header.end()


def _without_noise(body: str, first_line: int, app: App, draft: Draft) -> str:
    check_raw_length(body, first_line)

    def leave_out(match: re.Match[str]) -> str:
        line = first_line + body.count("\n", 0, match.start())
        draft.leave_out(line, match[0], app.reasons[(match.lastindex or 1) - 1])
        return ""

    return app.noise.sub(leave_out, body)
