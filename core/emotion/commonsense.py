"""Step 4: COMET's xIntent, xReact and oReact for an utterance."""

from collections.abc import Sequence

from core.data.rows import Commonsense
from core.data.text import twin_key
from core.emotion import prompts
from core.models.seq2seq import Seq2Seq
from core.models.store import remembered

_MAX_TOKENS = 12
_RELATIONS = tuple(Commonsense.model_fields)


def infer(comet: Seq2Seq, texts: Sequence[str], *, remember: bool) -> list[Commonsense]:
    """`remember` keeps the answers on disk, which is for a bank's entries and not users' text."""

    def generate(questions: list[str]) -> list[bytes]:
        return [best.text.encode() for (best,) in comet.generate(questions, max_tokens=_MAX_TOKENS)]

    questions = [
        prompts.commonsense_question(text, relation) for text in texts for relation in _RELATIONS
    ]
    answers = iter(remembered(comet.name, questions, generate) if remember else generate(questions))
    return [
        Commonsense(**{relation: _unless_none(next(answers).decode()) for relation in _RELATIONS})
        for _ in texts
    ]


def _unless_none(answer: str) -> str:
    return "" if twin_key(answer) == "none" else answer
