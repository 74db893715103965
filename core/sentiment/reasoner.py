"""Levels 1 and 2: who is asked for targets, aspects and opinions."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from core.models.answer import Answer
from core.models.shelf import Shelf
from core.sentiment import prompts


class Question(NamedTuple):
    text: str
    target: str
    aspect: str = ""


class Reply(NamedTuple):
    prompt: str
    answers: Sequence[Answer]


class Reasoner(Protocol):
    host: str | None
    """Where the text is sent, or None if it stays in this process."""

    @property
    def name(self) -> str: ...

    def targets(self, sentences: Sequence[str]) -> list[list[str]]: ...

    def aspects(self, questions: Sequence[Question], count: int, seed: int) -> list[Reply]: ...

    def opinions(self, questions: Sequence[Question], count: int, seed: int) -> list[Reply]: ...


class TaughtReasoner:
    """The local checkpoint. Its samples are its n best answers, which repeat exactly."""

    host: str | None = None

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    @property
    def name(self) -> str:
        return self._shelf.checkpoint("reasoner").name

    def targets(self, sentences: Sequence[str]) -> list[list[str]]:
        asked = [prompts.targets_question(sentence) for sentence in sentences]
        return [prompts.read_targets(best.text) for (best,) in self._generate(asked, 48, 1)]

    def aspects(self, questions: Sequence[Question], count: int, seed: int = 0) -> list[Reply]:
        asked = [prompts.question(text, target) for text, target, _ in questions]
        answers = self._generate(asked, 10, count, stop=prompts.SEPARATOR)
        return list(map(Reply, asked, answers, strict=True))

    def opinions(self, questions: Sequence[Question], count: int, seed: int = 0) -> list[Reply]:
        asked = [prompts.question(text, target) for text, target, _ in questions]
        starts = [prompts.answer_start(question.aspect) for question in questions]
        answers = self._generate(asked, 32, count, starts, prompts.SEPARATOR)
        shown = map("{}\n{}".format, asked, starts, strict=True)
        return list(map(Reply, shown, answers, strict=True))

    def _generate(
        self,
        asked: Sequence[str],
        max_tokens: int,
        count: int,
        starts: Sequence[str] | None = None,
        stop: str | None = None,
    ) -> list[list[Answer]]:
        if not asked:
            return []
        with self._shelf.lock:
            return self._shelf.reasoner.generate(
                asked, max_tokens=max_tokens, count=count, starts=starts, stop=stop
            )
