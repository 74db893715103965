"""Traces as plain text for a terminal."""

import re
from collections.abc import Mapping

from core.emotion.trace import DialogueTrace, TurnTrace
from core.sentiment.trace import SentenceTrace


def sentence(trace: SentenceTrace) -> str:
    words = {word: share for words in trace.label_words.values() for word, share in words.items()}
    is_whole = trace.passage_text == trace.text.strip()
    return _block(
        f"{trace.target or '(the whole)'}: {trace.label}",
        {
            "passage": "" if is_whole else trace.passage_text,
            "aspect": trace.aspect,
            "opinion": trace.opinion,
            "label words": _largest(words, 5),
            "polarity": _largest(trace.probabilities, 3),
        },
    )


def dialogue(trace: DialogueTrace) -> str:
    return "\n\n".join(_turn(number, turn) for number, turn in enumerate(trace.turns, start=1))


def plain(text: str) -> str:
    """One line, without the control characters that a terminal would act on."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def _turn(number: int, turn: TurnTrace) -> str:
    found = turn.retrieved
    return _block(
        f"{number}. {turn.speaker}: {turn.text}" if turn.speaker else f"{number}. {turn.text}",
        {
            "topic": turn.topic,
            "example": f'"{found.text}" ({found.label}, {found.similarity:.2f})' if found else "",
            **dict(turn.commonsense or ()),
            "emotion": _largest(turn.probabilities, 3),
            "caution": f"This looks like {turn.language}, which the models cannot read."
            if turn.language
            else "",
        },
    )


def _block(heading: str, fields: Mapping[str, str]) -> str:
    lines = [f"  {name:<12} {plain(value)}" for name, value in fields.items() if value]
    return "\n".join([plain(heading), *lines])


def _largest(shares: Mapping[str, float], count: int) -> str:
    names = sorted(shares, key=shares.__getitem__, reverse=True)[:count]
    return ", ".join(f"{name} {shares[name]:.0%}" for name in names)
