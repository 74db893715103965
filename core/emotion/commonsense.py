"""Step 4: COMET's xIntent, xReact and oReact for an utterance."""

from collections.abc import Iterable, Sequence

from core.data.rows import Commonsense
from core.data.text import twin_key
from core.emotion import ahead, prompts
from core.emotion.reading import Reading
from core.models.shelf import Shelf
from core.models.store import remembered

_MAX_TOKENS = 12


def add_commonsense(shelf: Shelf, readings: Sequence[Reading]) -> None:
    """Of each retrieved example that will be in a prompt."""
    waiting = [(r, turn, draft) for r in readings for turn, draft in r.waiting().items()]
    from_bank: list[str] = []
    typed: list[str] = []
    for _, _, draft in waiting:
        if draft.retrieved and "commonsense" not in draft.edited:
            (typed if "retrieval" in draft.edited else from_bank).append(draft.retrieved.text)
        from_bank += [other.text for other in draft.runners_up if other.given]
    known = infer(shelf, from_bank, remember=True) | infer(shelf, typed, remember=False)
    for reading, turn, draft in waiting:
        if draft.retrieved:
            text, edit = draft.retrieved.text, reading.dialogue.turns[turn].commonsense
            runners_up = tuple(
                other.model_copy(update={"commonsense": known[other.text] if other.given else None})
                for other in draft.runners_up
            )
            reading.update(
                turn,
                commonsense=edit or known[text],
                commonsense_prompts=() if edit else _questions(shelf, text),
                runners_up=runners_up,
            )


def add_own_commonsense(shelf: Shelf, readings: Sequence[Reading]) -> None:
    """Of each turn itself. It is for the reader: the emotion has already been named."""
    waiting = [(r, turn, draft.text) for r in readings for turn, draft in r.waiting().items()]
    known = infer(shelf, (text for _, _, text in waiting), remember=False)
    for reading, turn, text in waiting:
        reading.update(turn, own_commonsense=known[text])


def infer(shelf: Shelf, texts: Iterable[str], *, remember: bool) -> dict[str, Commonsense]:
    """`remember` keeps the answers on disk, which is for a bank's entries and not users' text."""

    def generate(questions: list[str]) -> list[bytes]:
        answers = shelf.commonsense.generate(questions, max_tokens=_MAX_TOKENS)
        return [best.text.encode() for (best,) in answers]

    texts = dict.fromkeys(texts)
    shipped = ahead.read(shelf.checkpoint("commonsense")) if remember else {}
    known = {text: shipped[text] for text in texts if text in shipped}
    distinct = [text for text in texts if text not in known]
    if not distinct:
        return known
    asked = [question for text in distinct for question in _questions(shelf, text)]
    model = shelf.checkpoint("commonsense").name
    answers = iter(remembered(model, asked, generate) if remember else generate(asked))
    return known | {
        text: Commonsense(
            **{
                relation: _unless_none(next(answers).decode())
                for relation in Commonsense.model_fields
            }
        )
        for text in distinct
    }


def _questions(shelf: Shelf, text: str) -> tuple[str, ...]:
    is_bart = shelf.checkpoint("commonsense").manifest.details.get("published")
    ask = prompts.comet_bart_question if is_bart else prompts.commonsense_question
    return tuple(ask(text, relation) for relation in Commonsense.model_fields)


def _unless_none(answer: str) -> str:
    return "" if twin_key(answer) == "none" else answer
