"""Discord, copied from its cosy or its compact view."""

from core.data.pasted.chat import EMOJI, END, FILE_NAME, NAME, NAME_WITHOUT_COLON, App
from core.data.pasted.clock import DATED_TIME, NUMERIC_DATE, PAD, STAMP, TIME

_BADGE = r"(?:(?:Verified )?(?:APP|BOT|App|Bot)|OP|\[[^\n\[\]]{1,4}\],?|Role icon, [^\n—]{1,40}?)"
_BADGES = rf"(?:{PAD}\n?{PAD}(?<!\w){_BADGE}){{0,3}}"
_HOVER_TIME = rf"\[\n?{TIME}\n?\](?:{DATED_TIME})?"

NOTICES = {
    "media": (
        rf"Image|GIF|Sticker|Attachment file type: \w+|{FILE_NAME}|[\d.]{{1,8}} (?:[KM]B|bytes)"
        r"|Click to see attachment"
    ),
    "reaction": rf"(?<=\n){EMOJI}{{1,8}}[ \n]\d{{1,4}}|Add Reaction|Click to react",
    "quoted reply": r"> [^\n]*",
    "deleted message": r"Original message was deleted|Message could not be loaded",
    "system notice": (
        rf"NEW|Forwarded|[^\n]{{1,60}}(?: pinned a message to this channel| started a (?:thread|call)"
        r"| joined the (?:server|party)\.)[^\n]*"
    ),
}
MARKS = {"edit mark": rf"\(edited\)(?:{DATED_TIME})?"}

COSY = App(
    kind="Discord",
    headers=(
        rf"{NAME_WITHOUT_COLON}{_BADGES}{PAD}\n?{PAD}(?<=\s)[—–]{PAD}(?:{STAMP}|{NUMERIC_DATE}(?<=\d{{4}})|\w+ \w+ {TIME}){END}",
        rf"{NAME_WITHOUT_COLON}{_BADGES}(?: - |(?<=\S))(?=Today|Yesterday|\d\d/\d\d/){DATED_TIME}{END}",
        rf"{_HOVER_TIME}{END}",
    ),
    notices=NOTICES,
    marks=MARKS,
)
COMPACT = App(
    kind="Discord",
    # Without one of these, "[10:30] Name: text" could be any chat log.
    clue=rf"^\[$|^\[{TIME}\][^\s:]|\(edited\)$|^Image$|\b(?:APP|BOT)\b",
    headers=(rf"{_HOVER_TIME}\s{{0,3}}(?:(?:APP|BOT)\s{{0,3}})?{NAME}{_BADGES}\s{{0,2}}:(?=\s)",),
    notices=NOTICES,
    marks=MARKS,
)
