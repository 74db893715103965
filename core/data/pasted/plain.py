"""`Name: text` lines, or bare lines where nobody is named."""

import re
from collections.abc import Sequence

from core.data.pasted.clock import DIVIDER, STAMP
from core.data.pasted.labels import BRACKETED_STAMP, Label, find_speakers
from core.data.pasted.screenplay import DIRECTION, SCENE
from core.data.pasted.transcript import Draft, Line, Transcript

_NOT_SPEECH = {
    "divider": re.compile(rf"[-=*_—–~ ]{{3,}}|(?=[-—–=]){DIVIDER}|`{{3}}\w*"),
    "timestamp": re.compile(BRACKETED_STAMP),
    "system notice": re.compile(rf"(?:\[?{STAMP}\]? )?(?:\*\*\*|-!-) .*[^*]"),
    "stage direction": re.compile(rf"(?!.*\b(?:I|i|[Yy]ou)\b)(?:{DIRECTION.pattern})"),
    "scene heading": SCENE,
}
_STAMP_PREFIX = re.compile(rf"{BRACKETED_STAMP}\s")


def read(lines: Sequence[Line], draft: Draft | None = None) -> Transcript:
    """A reader that only takes off markup hands over its lines and its draft."""
    speakers = find_speakers(lines)
    draft = draft or Draft("Name: text" if speakers else "Plain lines")
    for line in lines:
        text = line.text.strip()
        if label := speakers.get(line.number):
            _start(draft, line.number, label)
        elif reason := _why_not_speech(text):
            draft.leave_out(line.number, text, reason)
        elif line.opens or (text and line.opens is None and not speakers):
            stamp = _STAMP_PREFIX.match(text)
            draft.start(line.number, None, text[stamp.end() :] if stamp else text)
        else:
            draft.extend(line.number, text)
    return draft.finish()


def _start(draft: Draft, line: int, label: Label) -> None:
    # Brackets are a stage direction in a script, and the author's own words in a chat.
    in_script = label.name.isupper() and len(label.name) > 2
    direction = DIRECTION.match(label.text) if in_script else None
    draft.leave_out(line, label.direction, "stage direction")
    draft.leave_out(line, direction[0] if direction else "", "stage direction")
    draft.start(line, label.name, label.text[direction.end() if direction else 0 :])


def _why_not_speech(text: str) -> str | None:
    return next((reason for reason, shape in _NOT_SPEECH.items() if shape.fullmatch(text)), None)
