"""A name and a time above each message, as Meet, Telegram, Otter and others write it."""

from core.data.pasted import slack, teams
from core.data.pasted.chat import CAPITALISED_NAME, END, NAME_WITHOUT_COLON, App
from core.data.pasted.clock import GAP, PAD, STAMP, TIME

# "Maybe 10:30" is a message, so a name with only a space before its time must look like one.
_NOT_A_NAME = rf"(?:About|After|Around|At|Before|By|Maybe|No|O[Kk]|Or|Say|Until|Yes)\b|{STAMP}"

APP = App(
    kind="Chat",
    # One such header could be chance.
    clue=rf"\A(?>(?s:.*?){TIME}[\])]?{END}\n){{2}}",
    headers=(
        *slack.HEADERS,
        rf"{NAME_WITHOUT_COLON},?{GAP}[\[(]{STAMP}[\])]{END}",
        rf"(?!{_NOT_A_NAME}){CAPITALISED_NAME}(?:,| [-·•|])?{PAD}(?<!\d){STAMP}{END}",
    ),
    notices=teams.NOTICES | slack.NOTICES,
    marks=slack.MARKS,
)
