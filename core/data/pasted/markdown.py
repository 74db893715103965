"""Markdown with speakers in bold or as headings. It takes off the markup and reads the rest."""

import re
from collections.abc import Sequence
from itertools import pairwise

from markdown_it import MarkdownIt

from core.data.pasted import lists, plain, table
from core.data.pasted.labels import is_named, split_label
from core.data.pasted.names import Likeness, likeness
from core.data.pasted.transcript import Draft, Line, Transcript

_HEADING = re.compile(r" {0,3}#{1,6} (.+)")
_QUOTE_MARKS = re.compile(r"^ {0,3}(?:> ?)+")
_EMPHASISED_NAME = re.compile(
    rf"(?P<marker>{lists.MARKER} {{0,4}})?(?:\[[^\]]{{1,30}}\] )?(?P<mark>\*{{1,3}}|_{{1,3}})"
    r"(?P<name>[^*\s][^*]{0,79}?)(?P=mark)(?![*_])(?P<rest>.*)"
)
_AFTER_NAME = re.compile(r" ?(?:[*_]?([(\[][^()\[\]]{1,40}[)\]])[*_]?)?[:：]| [-–—] ")
_TABLE_RULE = re.compile(r"\|?(?: *+:?-++:? *+\|)++(?: *+:?-++:?)?")
_ACTION = re.compile(r"([*_])[A-Z][^*_ ]*+ [^*_]++\1")
# With HTML off, a typed <tag> stays text.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


def read(lines: Sequence[Line]) -> Transcript | None:
    unquoted = [line._replace(text=_QUOTE_MARKS.sub("", line.text)) for line in lines]
    # Whichever comes first names the speakers; the other is formatting inside their messages.
    layouts = filter(None, (_heading_speakers(lines), _emphasised_speakers(unquoted)))
    openings: dict[int, str] = min(layouts, key=min, default={})
    written = [line.text for line in lines if line.text]
    if any(map(_TABLE_RULE.fullmatch, written[:5])):
        rows = (_unmark(text) for text in written if not _TABLE_RULE.fullmatch(text))
        return table.read("\n".join(rows))
    if not (_HEADING.match(written[0]) or openings):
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
        elif openings and _ACTION.fullmatch(bare.text) and line.number - 1 not in openings:
            draft.leave_out(line.number, line.text, "stage direction")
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
            name, rest = f"{name} {after[1] or ''}".strip(), rest[after.end() :]
        elif not name.endswith((":", "：")) and (rest or len(match["mark"]) == 1):
            continue
        name = _unmark(name).rstrip(":：")
        label = split_label(f"{name}: ")
        if label and likeness(label.name) is not Likeness.PROSE:
            listed = listed or bool(match["marker"])
            openings[line.number] = f"{name}: {_unmark(rest)}"
    return openings if len(openings) > 1 or any(map(_has_speech, openings.values())) else {}


def _has_speech(opening: str) -> bool:
    return not opening.endswith(": ")


def _heading_speakers(lines: Sequence[Line]) -> dict[int, str]:
    """`## Name` above each message. Above named lines, a heading is a section's title."""
    levels: dict[int, dict[int, str]] = {}
    for line, below in pairwise(line for line in lines if line.text):
        heading = _HEADING.match(line.text)
        if not heading or _HEADING.match(below.text) or is_named(_unmark(below.text)):
            continue
        if is_named(label := _unmark(heading[1]).rstrip(":") + ":"):
            levels.setdefault(heading.start(1), {})[line.number] = label
    return next((levels[level] for level in sorted(levels) if len(levels[level]) > 1), {})


def _unmark(text: str) -> str:
    tokens = _PARSER.parseInline(text.strip().removesuffix("\\"))[0].children or []
    return "".join(token.content for token in tokens)
