"""Train splits without the dialogues that also stand in a dev or test split."""

from collections.abc import Iterable

from core.data.corpora import DIALOGUE_CORPORA
from core.data.rows import Dialogue
from core.data.text import DISTINCTIVE_LETTERS, twin_key

# MELD and EmoryNLP are cut from the same television show.
_SHARE_A_SOURCE = {"meld", "emorynlp"}


def clean_train(corpus: str, pooled_with: Iterable[str] = ()) -> list[Dialogue]:
    """The train split, less what would leak the held-out labels of any corpus in the pool."""
    related = {corpus} | (
        set(pooled_with) & _SHARE_A_SOURCE if corpus in _SHARE_A_SOURCE else set()
    )
    held_out = {
        key
        for name in related
        for split in ("dev", "test")
        for dialogue in DIALOGUE_CORPORA[name](split)
        for key in _fingerprints(dialogue)
    }
    return [
        dialogue
        for dialogue in DIALOGUE_CORPORA[corpus]("train")
        if held_out.isdisjoint(_fingerprints(dialogue))
    ]


def _fingerprints(dialogue: Dialogue) -> set[str]:
    """Its distinctive turns, and the whole, which catches a dialogue of short turns."""
    keys = [twin_key(turn.text) for turn in dialogue.turns]
    return {key for key in keys if len(key) > DISTINCTIVE_LETTERS} | {"\n".join(keys)}
