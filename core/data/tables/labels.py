"""Gold labels as people write them, mapped onto the labels in use."""

import re
import reprlib
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from core.data.rows import EMOTIONS, POLARITIES
from core.errors import InputError

_SYNONYMS = (
    ("positive", "pos", "+", "good", "favourable", "favorable"),
    ("negative", "neg", "bad", "unfavourable", "unfavorable"),
    ("neutral", "neu", "neut", "no emotion"),
    ("joy", "joyful", "happy", "happiness", "hap"),
    ("sadness", "sad"),
    ("anger", "angry", "mad", "ang"),
    ("surprise", "surprised"),
    ("fear", "fearful", "afraid", "scared"),
    ("disgust", "disgusted"),
)
_UNLABELLED = frozenset(
    ("", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unlabelled", "unlabeled")
)
_NUMBER = re.compile(r"(?:label )?[-+−]?\d+(?:[.,]\d+)?")


class Labels(NamedTuple):
    emotions: Sequence[str]
    """If there are none, any word is taken as written."""
    for_bank: bool = False
    """A bank holds only turns, and may have labels of its own."""

    def polarity(self, written: str) -> str | None:
        label = _match(written, POLARITIES)
        if label is None or label in POLARITIES:
            return label
        if _match(written, self.emotions) in (*self.emotions, *EMOTIONS):
            raise InputError(
                f"The label {written!r} is an emotion, but the row is a sentence. "
                "For dialogues, add a speaker or dialogue_id column, or in JSON a list of turns."
            )
        raise _unknown(written, POLARITIES)

    def emotion(self, written: str) -> str | None:
        label = _match(written, self.emotions)
        is_open = self.for_bank or not self.emotions
        if label is None or label in self.emotions or (is_open and not is_number(label)):
            return label
        raise _unknown(written, self.emotions or EMOTIONS)


def is_number(written: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(written)))


def _match(written: str, labels: Sequence[str]) -> str | None:
    """The label meant; None for no label; or, if it is unknown, what was written in lower case."""
    spelling = _plain(written)
    by_spelling = {_plain(label): label for label in labels}
    if spelling in by_spelling:
        return by_spelling[spelling]
    if spelling in _UNLABELLED:
        return None
    group = next((group for group in _SYNONYMS if spelling in group), ())
    meant = [by_spelling[synonym] for synonym in group if synonym in by_spelling]
    return meant[0] if len(meant) == 1 else written.strip().lower()


def _plain(label: str) -> str:
    words = unicodedata.normalize("NFKC", label).casefold().replace("_", " ").split()
    return " ".join(words).removesuffix(".")


def _unknown(written: str, labels: Sequence[str]) -> InputError:
    fault = "is a number, which could stand for any label" if is_number(written) else "is unknown"
    return InputError(
        f"The label {reprlib.repr(written)} {fault}. "
        f"Write one of {', '.join(labels)}, or leave it empty."
    )
