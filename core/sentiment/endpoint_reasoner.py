"""Levels 1 and 2 as the paper runs them: a chat model is asked, several times over."""

from collections.abc import Callable, Sequence

from core.models.answer import Answer
from core.models.endpoint import Endpoint
from core.sentiment import chat_replies, prompts
from core.sentiment.reasoner import Question, Reply


class EndpointReasoner:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self.host: str | None = endpoint.host

    @property
    def name(self) -> str:
        return f"{self._endpoint.model} at {self.host}"

    def targets(self, sentences: Sequence[str]) -> list[list[str]]:
        asked = [prompts.chat_targets(sentence) for sentence in sentences]
        replies = self._endpoint.sample(asked, count=1, seed=0)
        return [
            chat_replies.target_names(reply, sentence)
            for (reply,), sentence in zip(replies, sentences, strict=True)
        ]

    def aspects(self, questions: Sequence[Question], count: int, seed: int) -> list[Reply]:
        asked = [prompts.chat_aspect(text, target) for text, target, _ in questions]
        return self._ask(asked, count, seed, chat_replies.aspect)

    def opinions(self, questions: Sequence[Question], count: int, seed: int) -> list[Reply]:
        asked = [prompts.chat_opinion(*question) for question in questions]
        return self._ask(asked, count, seed, chat_replies.opinion)

    def _ask(
        self, asked: Sequence[str], count: int, seed: int, reduce: Callable[[str], str]
    ) -> list[Reply]:
        return [
            Reply(prompt, [Answer(reduce(raw), weight=1, raw=raw) for raw in replies])
            for prompt, replies in zip(
                asked, self._endpoint.sample(asked, count, seed), strict=True
            )
        ]
