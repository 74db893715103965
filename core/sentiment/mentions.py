"""Before level 1: a draft for each target that was given or that the reasoner finds."""

from collections.abc import Iterator, Sequence

from core.data import limits
from core.data.language import check_english
from core.data.rows import Sentence, Span
from core.data.text import normalise
from core.errors import InputError
from core.sentiment import targets
from core.sentiment.reasoner import Reasoner
from core.sentiment.trace import SentenceDraft, Step


def check(row: Sentence) -> None:
    """Refuses a row that cannot be read, without loading a model."""
    limits.check_length(row.text, "The text")
    for name in ("target", "aspect", "opinion"):
        limits.check_length(getattr(row, name) or "", f"The {name}", limits.MAX_STEP_CHARACTERS)
    if not normalise(row.text):
        raise InputError("The text is empty. Type a sentence.")
    if _has_target(row) and not _given_spans(row):
        raise InputError(
            f'The target "{" ".join(str(row.target).split())}" is not in the text. '
            "Copy it from the text, or leave it out to have the targets found."
        )
    check_english(row.text)


def drafts(rows: Sequence[Sentence], reasoner: Reasoner) -> list[list[SentenceDraft]]:
    """A text without any target gets one draft for each of its passages."""
    searched = [[] if _has_target(row) else targets.sentences(row.text) for row in rows]
    texts = [
        row.text[slice(*span)] for row, spans in zip(rows, searched, strict=True) for span in spans
    ]
    named = iter(reasoner.targets(texts))
    return [
        _drafts(row, _found_spans(row.text, sentences, named) if sentences else _given_spans(row))
        for row, sentences in zip(rows, searched, strict=True)
    ]


def _has_target(row: Sentence) -> bool:
    return bool(row.target and row.target.strip())


def _given_spans(row: Sentence) -> list[Span]:
    if row.span and row.span[0] >= 0 and row.text[slice(*row.span)] == row.target:
        return [row.span]
    return targets.occurrences(row.text, row.target or "")


def _found_spans(text: str, sentences: Sequence[Span], named: Iterator[list[str]]) -> list[Span]:
    """A name that is not in its sentence was invented, and one inside another adds nothing."""
    spans: list[Span] = []
    for start, stop in sentences:
        for name in sorted(next(named), key=len, reverse=True):
            free = (
                (start + left, start + right)
                for left, right in targets.occurrences(text[start:stop], name)
                if not any(a < start + right and start + left < b for a, b in spans)
            )
            if span := next(free, None):
                spans.append(span)
    return sorted(spans)


def _drafts(row: Sentence, spans: Sequence[Span]) -> list[SentenceDraft]:
    passages = targets.passages(row.text)
    given: dict[str, object] = {"text": row.text, "gold": row.label}
    for name in ("aspect", "opinion"):
        if step := (getattr(row, name) or "").strip():
            given |= {name: step, f"{name}_step": Step(source="edited")}
    # The models are told a target's name and not its place, so within a passage it is read once.
    mentions: dict[tuple[str, Span], Span | None] = {}
    for span in spans:
        key = (row.text[slice(*span)].casefold(), targets.passage_around(passages, span))
        mentions.setdefault(key, span)
    return [
        SentenceDraft.model_validate(
            given
            | {"target": row.text[slice(*span)] if span else "", "span": span, "passage": passage}
        )
        for (_, passage), span in (
            mentions or {("", passage): None for passage in passages}
        ).items()
    ]
