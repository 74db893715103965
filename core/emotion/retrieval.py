"""Step 3: the most similar labelled utterances, whatever their label."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from core.data.rows import Dialogue, Example
from core.data.text import DISTINCTIVE_LETTERS, normalise, twin_key
from core.emotion.reading import Reading
from core.emotion.trace import Retrieved, RunnerUp
from core.models.store import remembered

if TYPE_CHECKING:
    from core.models.embedder import Embedder


_RUNNERS_UP = 3


def add_examples(bank: Bank, readings: Sequence[Reading], top_k: int) -> None:
    count = max(top_k, 1 + _RUNNERS_UP)
    found = bank.search([(reading.dialogue, reading.waiting()) for reading in readings], count)
    for reading, nearest in zip(readings, found, strict=True):
        for turn in reading.waiting():
            given, ranked = reading.dialogue.turns[turn], nearest[turn]
            if given.example:
                others = [entry for entry in ranked if entry.text != given.example.text]
                ranked = [bank.compare(given.text, given.example), *others][:count]
            runners_up = tuple(
                RunnerUp(**dict(entry), given=rank < top_k)
                for rank, entry in enumerate(ranked[1:], start=1)
            )
            reading.update(turn, retrieved=next(iter(ranked), None), runners_up=runners_up)


class Bank:
    def __init__(self, name: str, examples: Sequence[Example], embedder: Embedder) -> None:
        self._examples, self._embedder = examples, embedder
        texts = [normalise(example.text) for example in examples]
        content = "\n".join(f"{example.label} {example.text}" for example in examples)
        self.name = f"{name}@{hashlib.sha256(content.encode()).hexdigest()[:12]}"
        vectors = remembered(
            embedder.name, texts, lambda new: [vector.tobytes() for vector in embedder.embed(new)]
        )
        self._vectors = np.frombuffer(b"".join(vectors), np.float32).reshape(len(texts), -1)
        self._labels = np.array([example.label for example in examples])
        self._by_text: dict[str, list[int]] = defaultdict(list)
        self._by_dialogue: dict[str, list[int]] = defaultdict(list)
        for index, example in enumerate(examples):
            self._by_text[twin_key(example.text)].append(index)
            if example.dialogue:
                self._by_dialogue[example.dialogue].append(index)

    def search(
        self,
        asked: Sequence[tuple[Dialogue, Collection[int]]],
        count: int,
        *,
        same_label: bool = False,
    ) -> list[dict[int, list[Retrieved]]]:
        """For those turns of each dialogue, the nearest entries that are not from that dialogue.

        `same_label` keeps to the turn's gold label, as the paper does in training.
        """
        texts = [normalise(d.turns[turn].text) for d, turns in asked for turn in sorted(turns)]
        queries = iter(self._embedder.embed(texts))
        found = []
        for dialogue, turns in asked:
            barred = np.zeros(len(self._examples), bool)
            barred[self._by_dialogue.get(dialogue.id or "", [])] = True
            nearest = {}
            for turn in range(max(turns, default=-1) + 1):
                barred[self._twins(dialogue.turns[turn].text)] = True
                if turn in turns:
                    unlike = same_label and self._labels != dialogue.turns[turn].label
                    nearest[turn] = self._nearest(next(queries), barred | unlike, count)
            found.append(nearest)
        return found

    def compare(self, text: str, example: Example) -> Retrieved:
        """An example that the user chose, with its real similarity to the text."""
        query, vector = self._embedder.embed([normalise(text), normalise(example.text)])
        return _retrieved(example, query @ vector)

    def _twins(self, text: str) -> list[int]:
        """Entries with this text and, if it is distinctive, all others from their dialogues."""
        key = twin_key(text)
        twins = self._by_text.get(key, [])
        if len(key) <= DISTINCTIVE_LETTERS:
            return twins
        sources = {self._examples[index].dialogue or "" for index in twins}
        return twins + [index for source in sources for index in self._by_dialogue.get(source, [])]

    def _nearest(self, query: np.ndarray, barred: np.ndarray, count: int) -> list[Retrieved]:
        similarities = self._vectors @ query
        ranked = np.argsort(-similarities, kind="stable")
        return [
            _retrieved(self._examples[index], similarities[index])
            for index in ranked[~barred[ranked]][:count]
        ]


def _retrieved(example: Example, similarity: float) -> Retrieved:
    return Retrieved(**dict(example), similarity=round(float(similarity), 4))
