"""A name and a time above each message, as Meet, Telegram, Otter and others write it."""

from core.data.pasted import slack, teams
from core.data.pasted.chat import END, NAME_WITHOUT_COLON, App
from core.data.pasted.clock import GAP, PAD, STAMP

# "Maybe 10:30" is a message, so a name with only a space before its time must look like one.
_NOT_A_NAME = r"(?:About|After|Around|At|Before|By|Maybe|No|OK|Ok|Say|Tomorrow|Until|Yes)\b"
_FULL_NAME = rf"(?!{_NOT_A_NAME})((?:[^\W\da-z_][\w'’.-]{{0,24}}?,? ){{0,3}}?[^\W\da-z_][\w'’-]{{0,24}}?(?: \d)??)"

APP = App(
    kind="Chat",
    # One such header could be chance.
    clue=rf"{STAMP}[\])]?{END}\n(?s:.*?){STAMP}[\])]?{END}\n+[^\n]",
    headers=(
        *slack.HEADERS,
        rf"{NAME_WITHOUT_COLON},?{GAP}[\[(]{STAMP}[\])]{END}",
        rf"{_FULL_NAME}(?:,| [-·•|])?{PAD}(?<!\d){STAMP}{END}",
    ),
    notices=teams.NOTICES | slack.NOTICES,
    marks=slack.MARKS,
)
