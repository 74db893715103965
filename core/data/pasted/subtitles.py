"""SRT, WebVTT and SBV cues, which is also how Teams and Zoom save a transcript."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.data.limits import MAX_TEXT_CHARACTERS
from core.data.pasted.labels import find_speakers, is_named, split_label
from core.data.pasted.names import clean_name, is_name
from core.data.pasted.screenplay import DIRECTION
from core.data.pasted.transcript import Draft, Line, Transcript, check_raw_length, ends_sentence

_TIME = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"\s*{_TIME}(?: *(?:--?>|[–—]>|→) *{_TIME}|,{_TIME}$)")
_COMMENT = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,40})?\s([^<>]{1,80})>")
_TAG = re.compile(
    r"</?(?i:[ibusvc]|font|lang|ruby|rt|span)(?:[.\s][^<>]{0,120})?>|<[\d:.]{5,12}>|\{\\[^{}]{0,120}\}"
)
_SOUND = re.compile(rf"{DIRECTION.pattern}|[♪♫][^♪♫]*[♪♫]?")
_NEW_VOICE = re.compile(r"(?:[-–—](?!-)|>>+)\s*")
_SECOND_VOICE = re.compile(r"(?<=[.!?]) (?=-(?!-) ?\w)")


class _Piece(NamedTuple):
    """What one voice says in one cue. `changes` is set where the cue marks a new voice."""

    line: int
    speaker: str | None
    text: str
    changes: bool


def read(lines: Sequence[Line]) -> Transcript | None:
    opening = [line.text.strip() for line in lines if line.text][:6]
    timed = any(map(_TIMING.match, opening)) and not is_named(opening[0])
    if not (timed or opening[0].startswith("WEBVTT")):
        return None
    draft = Draft("Subtitles")
    cues = list(_cues(lines, draft))
    names_above = _names_above(cues)
    pieces = [piece for cue in cues for piece in _pieces(cue, names_above, draft)]
    _join(list(_name(pieces, draft)), draft)
    return draft.finish()


def _cues(lines: Sequence[Line], draft: Draft) -> Iterator[list[Line]]:
    cue: list[Line] = []
    in_comment, after_blank = True, True
    for line, following in pairwise([*lines, Line(0, "")]):
        text = line.text.strip()
        if _TIMING.match(text):
            yield cue
            cue, in_comment = [], False
        elif _TIMING.match(following.text) and after_blank and text:
            if not any(map(str.isdigit, text)) or " " in text:
                draft.leave_out(line.number, text, "cue name")
        elif _TIMING.match(following.text) and text.isdigit() and cue:
            draft.leave_out(line.number, text, "cue number")
        elif in_comment or (after_blank and _COMMENT.match(text)):
            in_comment = True
            if text != "WEBVTT":
                draft.leave_out(line.number, text, "header or comment")
        elif text:
            cue.append(Line(line.number, text))
        after_blank = not text
    yield cue


def _names_above(cues: Sequence[list[Line]]) -> bool:
    """Teams' Word transcript has the name on each cue's first line."""
    written = [cue for cue in cues if cue]
    return len(written) > 1 and all(len(cue) > 1 and _is_full_name(cue[0].text) for cue in written)


def _is_full_name(text: str) -> bool:
    words = text.split()
    capitalised = words[0][0].isupper() and not words[-1][0].islower() and not text.isupper()
    return capitalised and is_name(text) and not text.endswith((".", ",")) and ":" not in text


def _pieces(cue: list[Line], name_above: bool, draft: Draft) -> Iterator[_Piece]:
    voices: list[list[_Piece]] = []
    if name_above and cue:
        voices.append([_Piece(cue[0].number, cue[0].text, "", False)])
        cue = cue[1:]
    for piece in (piece for line in cue for piece in _split(line)):
        if piece.speaker or piece.changes or not voices or _has_capital_label(piece.text):
            voices.append([])
        voices[-1].append(piece)
    for voice in voices:
        text = " ".join(piece.text for piece in voice).strip()
        check_raw_length(text, voice[0].line)
        if text := _without_sounds(text, voice[0].line, draft):
            yield voice[0]._replace(text=text)


def _split(line: Line) -> Iterator[_Piece]:
    """One line's text without tags, cut wherever a voice tag or a dash starts a new voice."""
    unvoiced, *voiced = _VOICE.split(line.text)
    for voice, tagged in zip(["", *voiced[::2]], [unvoiced, *voiced[1::2]], strict=True):
        text = html.unescape(_TAG.sub("", tagged)).strip()
        for part in _SECOND_VOICE.split(text):
            dash = _NEW_VOICE.match(part)
            speaker = clean_name(html.unescape(voice)) or None
            yield _Piece(line.number, speaker, part[dash.end() if dash else 0 :], bool(dash))


def _without_sounds(text: str, line: int, draft: Draft) -> str:
    label = split_label(text)
    # Brackets before the colon belong to the name: "Kwame (he/him): ...".
    start = len(text) - len(label.text) if label and is_name(label.name) else 0
    for sound in _SOUND.findall(text, start):
        draft.leave_out(line, sound, "sound effect")
    return " ".join((text[:start] + _SOUND.sub("", text[start:])).split())


def _has_capital_label(text: str) -> bool:
    label = split_label(text)
    return label is not None and label.name.isupper() and is_name(label.name)


def _name(pieces: list[_Piece], draft: Draft) -> Iterator[_Piece]:
    """Zoom writes `Name: text` in every cue; films write `NAME:` in a few."""
    labels = find_speakers([Line(index, piece.text) for index, piece in enumerate(pieces)])
    for index, piece in enumerate(pieces):
        label = split_label(piece.text) if _has_capital_label(piece.text) else labels.get(index)
        if label and not piece.speaker:
            draft.leave_out(piece.line, label.direction, "stage direction")
            piece = piece._replace(speaker=label.name, text=label.text)
        yield piece


def _join(pieces: Sequence[_Piece], draft: Draft) -> None:
    # Automatic captions have no full stops, so there a cue's end says nothing.
    punctuated = any(ends_sentence(piece.text) for piece in pieces)
    previous, speaker, length = "", None, 0
    for piece in pieces:
        length += 1 + len(piece.text)
        same_voice = piece.speaker == speaker if piece.speaker else punctuated and not piece.changes
        if same_voice and _runs_on(previous, piece) and length <= MAX_TEXT_CHARACTERS:
            draft.extend(piece.line, piece.text, joint=" ")
        else:
            speaker, length = piece.speaker, len(piece.text)
            draft.start(piece.line, speaker, piece.text)
        previous = piece.text or ":"


def _runs_on(previous: str, piece: _Piece) -> bool:
    if previous.endswith(("...", "…")):
        return piece.text.startswith(("...", "…")) or piece.text[:1].islower()
    if not previous or ends_sentence(previous) or previous.endswith(("-", "—")):
        return False
    return bool(piece.speaker) or piece.text[:1].islower() or not previous[-1].isdigit()
