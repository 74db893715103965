"""Slack, copied from a channel or a thread."""

from core.data.pasted.chat import CAPITALISED_NAME, EMOJI, END, FILE_NAME, WORKPLACE_NAME, App
from core.data.pasted.clock import AGO, DATED_TIME, GAP, PAD, SPACE, STAMP, TIME

_BADGE = r"(?::[\w+'-]{1,40}:|(?<!\w)(?:APP|WORKFLOW)|(?<=\w)APP)"
_BADGES = rf"(?:{PAD}\n?{PAD}{_BADGE}){{0,2}}"
_WHEN = rf"(?:{STAMP}|{AGO})"
_BRACKETED = rf"\[{_WHEN}\](?:\(https://\S{{1,200}}\))?"

HEADERS = (
    rf"{WORKPLACE_NAME}{_BADGES}{PAD}\n?{PAD}(?<={SPACE}{SPACE})(?:{_WHEN}{END}|{_BRACKETED})",
    rf"{WORKPLACE_NAME}{_BADGES}{GAP}{_BRACKETED}{END}",
    rf"{WORKPLACE_NAME}{_BADGES}{PAD}\n(?:{PAD}{_BADGE}{PAD}|{GAP}){_WHEN}{END}",
    # With its indent lost, only the clock or the name tells a header from a message and a time.
    rf"{WORKPLACE_NAME}{PAD}\n(?:{DATED_TIME}|{TIME}(?<!\d)){END}",
    rf"(?:\A|(?<=\n\n)){WORKPLACE_NAME}{PAD}\n{_WHEN}{END}",
    rf"{CAPITALISED_NAME}{PAD}\n{TIME}{END}",
    rf"\d{{1,2}}:\d\d$|{_BRACKETED}",
)
NOTICES = {
    "reaction": rf"(?<=\n)(?:{EMOJI}{{1,8}}[ \n]?\d{{1,4}} ?){{1,20}}",
    "thread summary": (
        rf"\d{{1,4}} repl(?:y|ies)(?:{PAD}Last reply[^\n]*)?|Last reply [^\n]*(?:\d|ago)[^\n]*"
        r"|[^\n]{0,40}View thread|replied to a thread:[^\n]*|View newer replies"
        r"|Also sent (?:to the channel|as direct message)"
    ),
    "media": rf"{FILE_NAME}|\d{{1,2}} files|PDF",
    "deleted message": r"This message was deleted\.",
    "system notice": (
        r"(?:has )?(?:joined|left) #[^\n]+|was added to #?\S+ by [^\n]+|(?<=\n)New(?: messages)?"
        r"|set the channel (?:topic|description|purpose)[^\n]*|Pinned by [^\n]+|Saved for later"
    ),
}
MARKS = {"edit mark": r"\(edited\)"}

APP = App(
    kind="Slack",
    clue=rf"^{GAP}{_WHEN}{END}|^:[\w+-]+:|  \[?{TIME}(?:\]|(?<!\d)$)|\(edited\)|^\d+ repl",
    headers=HEADERS,
    notices=NOTICES,
    marks=MARKS,
)
