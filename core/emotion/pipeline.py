"""M-GERC from top to bottom: topic, retrieval, commonsense, emotion."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, cast

from core.data.rows import EMOTIONS, Dialogue
from core.emotion import banks
from core.emotion.commonsense import add_commonsense, add_own_commonsense
from core.emotion.conventions import CONVENTIONS, Conventions, own_conventions
from core.emotion.options import DialogueOptions
from core.emotion.reading import Reading
from core.emotion.retrieval import Bank, add_examples
from core.emotion.topic import add_topics
from core.emotion.trace import DialogueTrace, TurnDraft, TurnTrace
from core.emotion.verdict import add_emotions
from core.errors import InputError
from core.models.shelf import Shelf


class EmotionPipeline:
    def __init__(self, shelf: Shelf, bank: str = banks.STARTER) -> None:
        self._shelf, self._bank_name = shelf, bank

    def read(self, dialogues: Sequence[Dialogue], options: DialogueOptions) -> list[DialogueTrace]:
        readings = [Reading.begin(dialogue) for dialogue in dialogues]
        deque(self._run(readings, options), maxlen=0)
        return [self._trace(reading, options) for reading in readings]

    def steps(
        self, dialogue: Dialogue, options: DialogueOptions, earlier: DialogueTrace | None = None
    ) -> Iterator[tuple[TurnDraft, ...] | DialogueTrace]:
        """Yields the turns after each step, and the trace last.

        What `earlier` holds is kept wherever nothing that it depends on has changed.
        """
        reading = Reading.begin(dialogue)
        if earlier and earlier.models == self.models:
            reading.keep_from(earlier, options)
        for _ in self._run([reading], options):
            yield tuple(reading.turns)
        yield self._trace(reading, options)

    def name_emotions(self, readings: Sequence[Reading], options: DialogueOptions) -> None:
        """Runs the last step alone, on the topics and examples that the readings hold."""
        others = ("topic", "retrieval", "commonsense", "own_commonsense")
        deque(self._run(readings, options.model_copy(update={"off": options.off + others})), 0)

    def _run(self, readings: Sequence[Reading], options: DialogueOptions) -> Iterator[None]:
        shelf, conventions = self._shelf, self.conventions(options)
        main = conventions._replace(window=1) if "history" in options.off else conventions
        steps = {
            "topic": lambda: add_topics(shelf.emotion, readings, conventions),
            "retrieval": lambda: add_examples(self._bank, readings, options.top_k),
            "commonsense": lambda: add_commonsense(shelf, readings),
            "emotion": lambda: add_emotions(shelf.emotion, readings, main),
            "own_commonsense": lambda: add_own_commonsense(shelf, readings),
        }
        while readings := [reading for reading in readings if reading.todo]:
            for name, step in steps.items():
                if name not in options.off:
                    with shelf.lock:
                        step()
                    yield
            for reading in readings:
                reading.finish_part()

    def load(self) -> None:
        """Loads the models and the bank ahead of the first dialogue."""
        with self._shelf.lock:
            _ = self._shelf.emotion, self._bank, self._shelf.commonsense

    def conventions(self, options: DialogueOptions) -> Conventions:
        if options.conventions not in self.taught_conventions:
            raise InputError(
                f'This emotion checkpoint was not taught the "{options.conventions}" labels. '
                f"It knows: {', '.join(self.taught_conventions)}."
            )
        conventions = CONVENTIONS.get(options.conventions) or own_conventions(self.own_labels)
        window = options.window or self._details.get("window") or conventions.window
        return conventions._replace(window=window)

    @property
    def taught_conventions(self) -> list[str]:
        """The checkpoint's default first."""
        return self._details["conventions"]

    @property
    def own_labels(self) -> tuple[str, ...]:
        """Empty unless the checkpoint was trained on a researcher's file."""
        return tuple(self._details.get("labels", ()))

    @property
    def _details(self) -> dict[str, Any]:
        return self._shelf.checkpoint("emotion").manifest.details

    @property
    def models(self) -> dict[str, str]:
        with self._shelf.lock:
            return {
                "emotion": self._shelf.checkpoint("emotion").name,
                "commonsense": self._shelf.checkpoint("commonsense").name,
                "embedder": self._shelf.embedder_name,
                "bank": self._bank.name,
            }

    @cached_property
    def _bank(self) -> Bank:
        return banks.open_bank(self._bank_name, self._shelf, self.own_labels or EMOTIONS)

    def _trace(self, reading: Reading, options: DialogueOptions) -> DialogueTrace:
        turns = cast(tuple[TurnTrace, ...], tuple(reading.turns))
        return DialogueTrace(turns=turns, models=self.models, seed=options.seed, options=options)
