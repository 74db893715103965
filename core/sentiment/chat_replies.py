"""Reduces a chat model's reply to what level 3 has room for. The trace keeps the whole reply."""

import re

from core.data.text import normalise
from core.models.completion import without_thinking
from core.sentiment import prompts, targets

# In bytes, since no token is shorter: in any script, the two leave a passage its room.
_ASPECT_BYTES = 80
_OPINION_BYTES = 240
# Far more than is ever kept. It bounds the patterns' work on a runaway reply.
_READ_CHARACTERS = 4_000

_FURNITURE = re.compile(r"^\s*(?:```\w*|[-=*_|: ]{3,}|[{}\[\]],?)\s*$", re.M)
_BULLET = re.compile(r"^\s*(?:(?:[-*+•>]|\d+[.)])\s+)+")
_EMPHASIS = re.compile(r"[*`]+|(?<!\w)_+|_+(?!\w)")
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
_PLEASANTRY = re.compile(
    r"^(?:(?:sure|certainly|of course|okay|ok|absolutely|(?:great|good) question)[!,.]\s*)+"
    r"|(?:^|(?<=[.!?] ))(?:let me know|(?:I )?hope th(?:is|at) helps|feel free to|would you like"
    r"|I(?:'d| would) be (?:happy|glad) to help|let(?:'s| me) (?:break|analy[sz]e|think))"
    r"[^.!?]*[.!?]*\s*",
    re.I,
)
# The question said back: "The aspect of the soup that is mentioned in the sentence "..." is".
# It ends at the main verb, and holds no negation, whose loss would turn the answer round.
_ECHO = (
    r'(?:(?:based on|according to|given|in) (?:"[^"]*"|[^",.])*(?:,|"[^"]*,") )?'
    r"the (?:\w+ ){{0,2}}{noun}s?(?= (?:of|on|about|towards?|that|in|here|is|are|being|\w+ed"
    r"|\w+ly)\b)"
    r"""(?:"[^"]*"|\.\d|i\.e\.|e\.g\.|(?!\b(?:not?|cannot|because)\b|n't)[^".!?])*?"""
    r"(?<!\bthat)(?<!\bwhich)(?<!\bit)(?<!\bthey)(?<!\bthere)"
    r" (?:is|are|(?:seems|appears) to be|(?:would|could) be):?(?: that)? "
)
_HEDGE = re.compile(
    r"^(?:based on (?:the )?common sense, )?"
    r'(?:the (?:given )?(?:sentence|statement) (?:"[^"]*" )?(?:\w+ly )?'
    r"(?:mentions|suggests|implies|indicates)(?: that)? )?",
    re.I,
)
_ASPECT_REASON = re.compile(r",? (?:because|since) |, (?:as|which) | [-–—] ")


def aspect(reply: str) -> str:
    """The first sentence of the answer, without its reasons."""
    first = next(iter(_sentences(reply, "aspect")), "")
    return _fit(_bare(_ASPECT_REASON.split(first)[0]), _ASPECT_BYTES)


def opinion(reply: str) -> str:
    """As many whole sentences of the answer as fit."""
    kept, *rest = _sentences(reply, "opinion") or [""]
    for sentence in rest:
        joined = f"{kept} {sentence}" if re.search(r'[.!?]"?$', kept) else f"{kept}; {sentence}"
        if len(joined.encode()) > _OPINION_BYTES:
            break
        kept = joined
    return _fit(_bare(kept), _OPINION_BYTES)


def target_names(reply: str, sentence: str) -> list[str]:
    """The names in a list of any style. Only those that stand in the sentence count."""
    names: list[str] = []
    for item in prompts.SEPARATOR.join(_lines(reply, "target")).split(prompts.SEPARATOR):
        # "fish and chips" is one target if the sentence says so.
        is_one = targets.occurrences(sentence, _bare(item))
        names += [item] if is_one else re.split(r'[,:"()]| and | [-–—] ', item)
    listed = prompts.read_targets(prompts.SEPARATOR.join(_bare(name).lower() for name in names))
    return [name for name in dict.fromkeys(listed) if targets.occurrences(sentence, name)]


def _sentences(reply: str, noun: str) -> list[str]:
    lines = [_HEDGE.sub("", line) for line in _lines(reply, noun)]
    return [line[slice(*span)] for line in lines for span in targets.sentences(line)]


def _lines(reply: str, noun: str) -> list[str]:
    """Plain lines, from where the answer starts."""
    said = _FURNITURE.sub("", without_thinking(reply)[:_READ_CHARACTERS])
    lines = [line for line in map(_plain, said.splitlines()) if any(map(str.isalnum, line))]
    label = rf'[#{{" ]*(?:\w+ )?(?:{noun}s?|answer)"?(?::\s*|$)'
    start = re.compile(f"{label}|{_ECHO.format(noun=noun)}", re.I)
    answer = lines
    for number, line in enumerate(lines):
        if match := start.match(line):
            answer = [line[match.end() :], *lines[number + 1 :]]
            break
    return [line for line in answer if line and line[0] != "#" and line[-1] != ":"] or lines


def _plain(line: str) -> str:
    line = _EMPHASIS.sub("", _LINK.sub(r"\1", _BULLET.sub("", line)))
    return _PLEASANTRY.sub("", normalise(line)).strip()


def _bare(text: str) -> str:
    """Without the closing punctuation, or quotes round the whole."""
    text = text.strip(" #.,;:{}[]")
    quoted = re.fullmatch(r"""(["'])((?:(?!\1).)*)\1""", text)
    return quoted[2].rstrip(".,") if quoted else text


def _fit(text: str, room: int) -> str:
    """Cut between words, with a mark that shows it."""
    if len(text.encode()) <= room:
        return text
    head = text.encode()[: room - len("…".encode())].decode(errors="ignore")
    return f"{(head.rpartition(' ')[0] or head).rstrip(',;:')}…"
