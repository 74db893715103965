"""Level 3: a masked LM fills the blank, and the verbalizer adds its label words up."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from core.models.shelf import Shelf
from core.sentiment import prompts, verbalizer
from core.sentiment.trace import SentenceDraft, Verdict


class Blank(NamedTuple):
    """What stands before the blank. Any part but the text may be empty."""

    text: str
    target: str = ""
    aspect: str = ""
    opinion: str = ""

    @classmethod
    def of(cls, draft: SentenceDraft) -> Self:
        return cls(draft.passage_text, draft.target, draft.aspect, draft.opinion)


def judge(
    shelf: Shelf, blanks: Sequence[Blank], label_words: verbalizer.LabelWords | None
) -> list[Verdict]:
    learned = _learned(shelf)
    label_words = label_words or default_words(shelf)
    with shelf.lock:
        asked = [prompts.cloze(*blank, mask=shelf.polarity.mask) for blank in blanks]
        logits = shelf.polarity.word_logits(asked, verbalizer.flatten(label_words))
    return list(map(_verdict, asked, learned.shares(logits, label_words), strict=True))


def default_words(shelf: Shelf) -> dict[str, tuple[str, ...]]:
    return verbalizer.default_words(without=_learned(shelf).dropped)


def _learned(shelf: Shelf) -> verbalizer.Verbalizer:
    return verbalizer.Verbalizer.model_validate(shelf.checkpoint("polarity").manifest.details)


def _verdict(prompt: str, shares: dict[str, dict[str, float]]) -> Verdict:
    probabilities = {label: sum(words.values()) for label, words in shares.items()}
    return Verdict.of(probabilities, prompt, label_words=shares)
