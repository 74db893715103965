"""Where a target stands in a text, and which passage around it the models read."""

import re
from collections.abc import Iterable, Sequence

from core.data.rows import Span
from core.data.text import normalise

# About twice the longest sentence in training. Past it the models lose track of the target.
PASSAGE_CHARACTERS = 450

_SENTENCE_END = re.compile(r"""(?:(?<=[.!?…])|(?<=[.!?…]["'”’)]))\s+|\s*\n\s*""")
_ABBREVIATION = re.compile(r"(?:\b(?:mrs?|ms|dr|prof|st|vs|approx|etc|no|[a-z])\.|\.\.\.)$", re.I)
_ALIKE = {
    **dict.fromkeys("'’‘`´", "['’‘`´]"),
    **dict.fromkeys('"“”', '["“”]'),
    **dict.fromkeys("-‐‑–—", "[-‐‑–—]"),
}


def occurrences(text: str, target: str) -> list[Span]:
    """Whole words only, whatever their case, spacing or style of quote. A plural will do."""
    words = ["".join(_ALIKE.get(char, re.escape(char)) for char in word) for word in target.split()]
    if not words:
        return []
    start = r"(?<![^\W_])" if target.lstrip()[0].isalnum() else ""
    end = r"(?![^\W_])" if target.rstrip()[-1].isalnum() else ""
    for suffix in ("", "e?s"):
        pattern = start + r"\s+".join(words) + suffix + end
        if spans := [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]:
            return spans
    return []


def sentences(text: str) -> list[Span]:
    """The text's sentences. One too long to be a passage is cut between words."""
    spans, start = [], len(text) - len(text.lstrip())
    stop = len(text.rstrip())
    for gap in _SENTENCE_END.finditer(text, start, stop):
        before = text[max(start, gap.start() - 10) : gap.start()]
        if "\n" in gap.group() or not _ABBREVIATION.search(before):
            spans.append((start, gap.start()))
            start = gap.end()
    spans.append((start, stop))
    return [piece for span in spans for piece in _pieces(text, span)]


def passages(text: str) -> list[Span]:
    """Runs of whole sentences that cover the text, each short enough to be read at once."""
    return _joined(text, sentences(text))


def passage_around(spans: Sequence[Span], target: Span) -> Span:
    touched = [span for span in spans if span[0] < target[1] and target[0] < span[1]]
    return touched[0][0], touched[-1][1]


def _pieces(text: str, span: Span) -> list[Span]:
    if _size(text, span) <= PASSAGE_CHARACTERS:
        return [span]
    words = re.compile(r"\S{1,20}").finditer(text, *span)
    return _joined(text, (word.span() for word in words))


def _joined(text: str, spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    room = 0
    for span in spans:
        size = _size(text, span)
        if joined and size < room:
            joined[-1] = (joined[-1][0], span[1])
            room -= size + 1
        else:
            joined.append(span)
            room = PASSAGE_CHARACTERS - size
    return joined


def _size(text: str, span: Span) -> int:
    """As the models see it: an emoji is spelled out."""
    return len(normalise(text[slice(*span)]))
