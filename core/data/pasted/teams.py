"""Teams: a copied chat, or a transcript copied from the recap or its Word file."""

from core.data.pasted.chat import EMOJI, END, FILE_NAME, NAME_WITHOUT_COLON, App
from core.data.pasted.clock import GAP, PAD, STAMP, TIME

_SPOKEN_TIME = r"(?:\d{1,2} (?:hour|minute|second)s? ?){1,3}"
_ANY_NAME = r"[^\n:]{1,60}"
_REACTION = r"(?i:like|heart|laugh|surprised|sad|angry)"

NOTICES = {
    "reaction": (
        rf"(?:{EMOJI}{{1,8}}\n{{1,2}})?\d{{1,3}} [^\n]{{1,30}} reactions?(?: with [^\n]{{1,30}})?\.(?:\n\d{{1,3}})?"
        rf"|(?<=\s)(?:{_REACTION} \d{{1,3}} ?){{1,6}}"
    ),
    "edit mark": r"Edited",
    "deleted message": r"This message has been deleted\.",
    "media": rf"{FILE_NAME}|image|<https://teams\.microsoft\.com/\S+",
    "quoted reply": r"Begin Reference, [^\n]*",
    "system notice": (
        rf"{_ANY_NAME} (?:started|stopped) transcription|Last read|has context menu"
        rf"|{_ANY_NAME} (?:joined|left) the (?:meeting|chat|conversation)\.?"
    ),
}

APP = App(
    kind="Teams",
    clue=(
        rf"^{PAD}\[{STAMP}\] {_ANY_NAME}$|reactions?\.$|ed transcription$|\d seconds?\d"
        r"|\S {3}\d{1,2}:\d\d$| by (?P<author>[^\n]{1,60})\n\n?(?P=author)$"
    ),
    headers=(
        rf"\[{STAMP}\]{GAP}{NAME_WITHOUT_COLON}{END}(?!\n\[{STAMP}\]|\n?\Z)",
        # The screen reader's preview, "Sounds good by Ann", is copied above each header.
        rf"(?:[^\n]{{1,120}} by {_ANY_NAME}\n{{1,2}})?{NAME_WITHOUT_COLON}\n{{1,2}}{STAMP}{END}",
        rf"(?:[A-Z]{{1,2}}\n{{1,2}})?{NAME_WITHOUT_COLON}\n{_SPOKEN_TIME}{TIME}\n{_ANY_NAME} {_SPOKEN_TIME}$",
        rf"{_ANY_NAME} \d{{1,2}} minutes? \d{{1,2}} seconds?$",
        rf"{NAME_WITHOUT_COLON}(?: {{2,8}}|\t){STAMP}{END}",
    ),
    notices=NOTICES,
    marks={},
)
