"""Markdown with speakers in bold or as headings. It takes off the markup and reads the rest."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt

from core.data.pasted import lists, plain
from core.data.pasted.labels import is_named, split_label
from core.data.pasted.names import Likeness, likeness
from core.data.pasted.transcript import Draft, Line, Transcript

_HEADING = re.compile(r" {0,3}#{1,6} (.+)")
_QUOTE_MARKS = re.compile(r"^ {0,3}(?:> ?)+")
_EMPHASISED_NAME = re.compile(
    rf"(?P<marker>{lists.MARKER} {{0,4}})?(?:\[[^\]]{{1,30}}\] )?(?P<mark>\*{{1,3}}|_{{1,3}})"
    r"(?P<name>[^*\s][^*]{0,79}?)(?P=mark)(?![*_])(?P<rest>.*)"
)
_AFTER_NAME = re.compile(r" ?(?:[*_]?[(\[][^()\[\]]{1,40}[)\]][*_]?)?[:：]| [-–—] ")
# With HTML off, a typed <tag> stays text.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


def read(lines: Sequence[Line]) -> Transcript | None:
    unquoted = [line._replace(text=_QUOTE_MARKS.sub("", line.text)) for line in lines]
    openings = _emphasised_speakers(unquoted) or _heading_speakers(lines)
    first = next(line for line in lines if line.text)
    if not (_HEADING.match(first.text) or openings):
        return None
    # Bold type inside the messages of a plain dialogue is their authors' own.
    if any(is_named(line.text) for line in lines[: min(openings, default=1) - 1]):
        return None

    draft = Draft("Markdown")
    quoted_throughout = all(lines[number - 1].text.lstrip().startswith(">") for number in openings)
    kept = []
    for line, bare in zip(lines, unquoted, strict=True):
        if line.number in openings:
            kept.append(Line(line.number, openings[line.number], opens=True))
        elif _HEADING.match(line.text):
            draft.leave_out(line.number, line.text, "heading")
        elif bare.text != line.text and not quoted_throughout:
            draft.leave_out(line.number, line.text, "quoted reply")
        else:
            kept.append(Line(line.number, _unmark(bare.text), False if openings else None))
    return (None if openings else lists.read(kept, draft)) or plain.read(kept, draft)


def _emphasised_speakers(lines: Sequence[Line]) -> dict[int, str]:
    """Each line that opens with an emphasised name, rewritten as `Name: text`."""
    openings: dict[int, str] = {}
    listed = False
    for line in lines:
        match = _EMPHASISED_NAME.fullmatch(line.text.strip())
        # Bold bullets under a speaker who has no bullet are points that they make.
        if not match or (openings and match["marker"] and not listed):
            continue
        name, rest = match["name"].strip(), match["rest"]
        if after := _AFTER_NAME.match(rest):
            rest = rest[after.end() :]
        elif not name.endswith((":", "：")) and (rest or len(match["mark"]) == 1):
            continue
        label = split_label(f"{_unmark(name).rstrip(':：')}: ")
        if label and likeness(label.name) is not Likeness.PROSE:
            listed = listed or bool(match["marker"])
            openings[line.number] = f"{label.name}: {_unmark(rest)}"
    return openings if len(openings) > 1 or any(map(_has_speech, openings.values())) else {}


def _has_speech(opening: str) -> bool:
    return not opening.endswith(": ")


def _heading_speakers(lines: Sequence[Line]) -> dict[int, str]:
    """`## Name` above each message, at whichever level has a name that comes back."""
    levels: dict[int, dict[int, str]] = {}
    for line in lines:
        heading = _HEADING.match(line.text)
        if heading and is_named(label := _unmark(heading[1]).rstrip(":") + ":"):
            levels.setdefault(heading.start(1), {})[line.number] = label
    for openings in levels.values():
        if len(set(openings.values())) < len(openings):
            return openings
    return {}


def _unmark(text: str) -> str:
    tokens = _PARSER.parseInline(text.strip().removesuffix("\\"))[0].children or []
    return "".join(token.content for token in tokens)
