"""Level 3's verbalizer: many label words, each with a learned weight, add up to three classes."""

import hashlib
import math
import tomllib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from core.data.rows import POLARITIES, Record
from core.errors import InputError
from core.paths import ASSETS

if TYPE_CHECKING:
    from torch import Tensor

_FILE = ASSETS / "label_words.toml"

LabelWords = Mapping[str, Sequence[str]]


def default_words(without: Collection[str] = ()) -> dict[str, tuple[str, ...]]:
    try:
        return {
            label: tuple(word for word in words if word not in without)
            for label, words in tomllib.loads(_FILE.read_text("utf-8")).items()
        }
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{_FILE} is not valid TOML: {error}.") from error


def default_words_name() -> str:
    """Changes when the words are edited, so that a trace says which were used."""
    return f"{_FILE.name}@{hashlib.sha256(repr(default_words()).encode()).hexdigest()[:12]}"


def flatten(label_words: LabelWords) -> list[str]:
    """All the words, class by class."""
    if empty := [label for label in POLARITIES if not label_words.get(label)]:
        raise InputError(f"The {empty[0]} class needs at least one label word.")
    words = [word for label in POLARITIES for word in label_words[label]]
    if repeated := [word for word, count in Counter(words).items() if count > 1]:
        raise InputError(f"A label word can stand only once: {', '.join(repeated)}.")
    return words


def log_shares(logits: Tensor, log_weights: Tensor, temperature: float = 1.0) -> Tensor:
    """Each word's probability times its weight, scaled so that all words add up to one."""
    return (logits / temperature + log_weights).log_softmax(-1)


class Verbalizer(Record):
    """What training learned about the label words."""

    weights: dict[str, float]
    temperature: float
    dropped: list[str] = []
    """Default words that are not one token for this model."""

    def shares(self, logits: Tensor, label_words: LabelWords) -> list[dict[str, dict[str, float]]]:
        """For each row of logits: class, then word, then what that word gives to the class."""
        words = flatten(label_words)
        log_weights = logits.new_tensor([math.log(self.weights.get(word, 1.0)) for word in words])
        rows = log_shares(logits, log_weights, self.temperature).exp().tolist()
        return [
            {label: {word: share[word] for word in label_words[label]} for label in POLARITIES}
            for share in (dict(zip(words, row, strict=True)) for row in rows)
        ]
