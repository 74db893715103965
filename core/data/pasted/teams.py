"""Teams: a copied chat, or a transcript copied from the recap or its Word file."""

from core.data.pasted.chat import EMOJI, END, FILE_NAME, WORKPLACE_NAME, App
from core.data.pasted.clock import GAP, PAD, STAMP, TIME

_SOMEONE = r"[^\n:]{1,60}"
_ELAPSED = r"(?:\d{1,2} (?:hour|minute|second)s? ?){1,3}"
_INITIALS = r"(?P<initial>[A-Z])[A-Z]?\n{1,2}(?=(?P=initial))"
_SENT_AT = rf"\n{{1,2}}{STAMP}{END}"
# A screen reader's summary, "Sounds good by Ann", is copied above each header.
_SUMMARISED_HEADER = (
    rf"(?P<word>[^\s.]{{1,10}}+)[^\n]{{0,110}} by (?P<author>{_SOMEONE})\n{{1,2}}(?P=author)"
    rf"{_SENT_AT}(?=\s{{1,4}}(?:Edited\s{{1,4}})?(?P=word))"
)

NOTICES = {
    "reaction": (
        rf"(?:{EMOJI}{{1,8}}\n{{1,2}})?\d{{1,3}} [A-Z][^\n]{{1,60}} reactions?\.(?:\n\d{{1,3}})?"
        r"|(?<=\s)(?:(?i:like|heart|laugh|surprised|sad|angry) \d{1,3} ?){1,6}"
    ),
    "edit mark": r"Edited",
    "deleted message": r"This message has been deleted\.",
    "media": rf"{FILE_NAME}|image|<https://teams\.microsoft\.com/\S+",
    "quoted reply": r"Begin Reference, [^\n]*",
    "system notice": (
        rf"{_SOMEONE} (?:started|stopped) transcription|Last read|has context menu"
        rf"|(?<=\n){_SOMEONE} (?:joined|left) the (?:meeting|chat|conversation)\.?"
    ),
}

CHAT = App(
    kind="Teams",
    clue=rf"^{PAD}\[{STAMP}\] {_SOMEONE}$|reactions?\.$|^{_SUMMARISED_HEADER}",
    headers=(
        rf"\[{STAMP}\]{GAP}{WORKPLACE_NAME}{END}(?!\n\[{STAMP}\]|\n?\Z)",
        _SUMMARISED_HEADER,
        rf"{WORKPLACE_NAME}{_SENT_AT}",
    ),
    notices=NOTICES,
)
TRANSCRIPT = App(
    kind="Teams",
    clue=r"ed transcription$|\d (?:minute|second)s?\d|\S {3}\d{1,2}:\d\d$",
    headers=(
        rf"(?:{_INITIALS})?{WORKPLACE_NAME}\n{_ELAPSED}{TIME}\n{_SOMEONE} {_ELAPSED}$",
        rf"{_SOMEONE} \d{{1,2}} minutes? \d{{1,2}} seconds?$",
        rf"{WORKPLACE_NAME}(?: {{2,8}}|\t|\n){TIME}{END}",
    ),
    notices=NOTICES,
)
