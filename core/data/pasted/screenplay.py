"""Screenplays and plays: a name in capitals on a line of its own, with the speech below it."""

import re
from collections import Counter
from collections.abc import Sequence

from core.data.pasted.labels import is_named
from core.data.pasted.names import Likeness, likeness
from core.data.pasted.transcript import Draft, Line, Transcript

SCENE = re.compile(
    r"(?:\d{1,4}[A-Z]?\.?\s+)?(?:INT|EXT|EST|I/E)[./ ].*|(?:ACT|SCENE) [A-Z\d]+\b.*"
    r"|FADE (?:IN|OUT|TO)\b.*|[A-Z ]{1,20} TO:|CUT TO BLACK\.?|THE END\.?|END OF [A-Z ]+\.?"
)
_PAGE_MARK = re.compile(r"\(MORE\)|\(?CONTINUED\)?:?(?: \(\d+\))?|\d{1,3}\.")
_CUE = re.compile(r"@?([^()^:!?]{1,40}?)(?: ?\([^()]{1,40}\)){0,3}(?: ?\^|\.)?")
DIRECTION = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def read(lines: Sequence[Line]) -> Transcript | None:
    cues = _cues(lines)
    if not _is_screenplay(lines, cues):
        return None
    draft = Draft("Screenplay")
    cue: Line | None = None
    speech: list[Line] = []
    for line in lines:
        text = line.text.strip()
        if line.number in cues or SCENE.fullmatch(text) or _ends_speech(line, speech):
            if cue:
                _add(draft, cues[cue.number], cue, speech)
            cue, speech = (line if line.number in cues else None), []
        if _PAGE_MARK.fullmatch(text) and (speech or not cue):
            draft.leave_out(line.number, text, "page mark")
        elif cue is None:
            draft.leave_out(line.number, text, "stage direction")
        elif text and line is not cue:
            speech.append(line)
    if cue:
        _add(draft, cues[cue.number], cue, speech)
    return draft.finish()


def _cues(lines: Sequence[Line]) -> dict[int, str]:
    """The character named on each cue line, by line number."""
    written = [line for line in lines if line.text]
    names = {line.number: name for line in written[:-1] if (name := _character(line.text.strip()))}
    uses = Counter(names.values())
    filled = {line.number for line in written}
    spaced = any(number - 1 not in filled for number in names if number > written[0].number)
    tight = any(number + 1 in filled for number in names)
    cues: dict[int, str] = {}
    for number, name in names.items():
        # Capitals straight under a cue are shouting, and capitals on their own are action.
        set_apart = not spaced or number - 1 not in filled or uses[name] > 1
        if number - 1 not in cues and set_apart and (number + 1 in filled or not tight):
            cues[number] = name
    return cues


def _character(text: str) -> str | None:
    cue = _CUE.fullmatch(text)
    if not cue or SCENE.fullmatch(text) or _PAGE_MARK.fullmatch(text):
        return None
    name = cue[1].strip()
    in_capitals = re.sub(r"\bMa?c", "", name).isupper() and name[0].isalnum()
    return name if in_capitals and likeness(name) is not Likeness.PROSE else None


def _is_screenplay(lines: Sequence[Line], cues: dict[int, str]) -> bool:
    if not cues or len(cues) <= sum(is_named(line.text) for line in lines[: min(cues)]):
        return False
    if any(SCENE.fullmatch(line.text.strip()) for line in lines):
        return len(cues) > sum(is_named(line.text) for line in lines)
    written = [line for line in lines if line.text]
    recurs = len(set(cues.values())) < len(cues)
    return len(cues) > 1 and not is_named(written[0].text) and (recurs or written[0].number in cues)


def _ends_speech(line: Line, speech: Sequence[Line]) -> bool:
    """A blank line does, and so does action, which stands further left than speech."""
    if not speech:
        return False
    return not line.text or line.indent == 0 < speech[-1].indent


def _add(draft: Draft, name: str, cue: Line, speech: Sequence[Line]) -> None:
    text = "\n".join(line.text for line in speech)
    number, position = cue.number + 1, 0
    for direction in DIRECTION.finditer(text):
        number += text.count("\n", position, direction.start())
        position = direction.start()
        draft.leave_out(number, " ".join(direction[0].split()), "stage direction")
    draft.start(cue.number, name, " ".join(DIRECTION.sub(" ", text).split()))
