"""`Name: text` lines, or bare lines where nobody is named."""

import re
from collections.abc import Sequence

from core.data.pasted.clock import DIVIDER, STAMP
from core.data.pasted.labels import BRACKETED_STAMP, find_speakers
from core.data.pasted.transcript import Draft, Line, Transcript

_NOT_SPEECH = {
    "divider": re.compile(rf"[-=*_—–~ ]{{3,}}|(?=[-—–=]){DIVIDER}|`{{3}}\w*"),
    "timestamp": re.compile(BRACKETED_STAMP),
    "system notice": re.compile(rf"(?:\[?{STAMP}\]? )?(?:\*\*\*|-!-) .*[^*]"),
    "stage direction": re.compile(r"\[[^\[\]]+\]|\([^()]+\)"),
}
_STAMP_PREFIX = re.compile(rf"{BRACKETED_STAMP}\s")


def read(lines: Sequence[Line], draft: Draft | None = None) -> Transcript:
    """A reader that only takes off markup hands over its lines and its draft."""
    speakers = find_speakers(lines)
    draft = draft or Draft("Name: text" if speakers else "Plain lines")
    for line in lines:
        text = line.text.strip()
        if label := speakers.get(line.number):
            draft.start(line.number, label.name, label.text)
            draft.leave_out(line.number, label.direction, "stage direction")
        elif reason := _why_not_speech(text):
            draft.leave_out(line.number, text, reason)
        elif line.opens or (text and line.opens is None and not speakers):
            stamp = _STAMP_PREFIX.match(text)
            draft.start(line.number, None, text[stamp.end() :] if stamp else text)
        else:
            draft.extend(line.number, text)
    return draft.finish()


def _why_not_speech(text: str) -> str | None:
    return next((reason for reason, shape in _NOT_SPEECH.items() if shape.fullmatch(text)), None)
