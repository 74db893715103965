"""Discord, copied from its cosy or its compact view."""

from core.data.pasted.chat import EMOJI, END, FILE_NAME, NAME, NAME_WITHOUT_COLON, App
from core.data.pasted.clock import DATED_TIME, NUMERIC_DATE, PAD, STAMP, TIME

_BADGE = r"(?:(?:Verified )?(?:APP|BOT|App|Bot)|OP|\[[^\n\[\]]{1,4}\],?|Role icon, [^\n—]{1,40}?)"
_BADGES = rf"(?:{PAD}\n?{PAD}(?<!\w){_BADGE}){{0,3}}"
_SENDER = rf"{NAME_WITHOUT_COLON}{_BADGES}"
# The last is "Yesterday at" in a language that DAY does not list.
_SENT_AT = rf"(?:{STAMP}|{NUMERIC_DATE}(?<=\d{{4}})|[^\W\da-z]\w{{1,11}} \w{{1,3}} {TIME})"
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
        r"(?<=\n)NEW|Forwarded|[^\n]{1,60} (?:pinned a message to this channel"
        r"|started a (?:thread:|call that)|joined the (?:server|party)\.)[^\n]*"
    ),
}
MARKS = {"edit mark": rf"\(edited\)(?:{DATED_TIME})?"}

COSY = App(
    kind="Discord",
    headers=(
        rf"{_SENDER}{PAD}\n?{PAD}(?<=\s)[—–]{PAD}{_SENT_AT}{END}",
        rf"{_SENDER}(?: - |(?<=\S))(?=Today|Yesterday|\d\d/\d\d/){DATED_TIME}{END}",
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
