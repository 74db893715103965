"""Takes rows through the pipelines a chunk at a time, and keeps a bad row from harming others."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from core.data.rows import Dialogue, Example, Record, Sentence, Turn
from core.data.tables import BadRow, Row
from core.emotion import reading
from core.errors import InputError, SubtextError
from core.evaluation.record import Line
from core.evaluation.settings import RunSettings
from core.sentiment import mentions

if TYPE_CHECKING:
    from core.api import Subtext


# A chunk is 32 sentences or about 96 turns: enough to fill the models' batches.
_CHUNK_WEIGHT = 96
_SENTENCE_WEIGHT = 3

PLAIN_SENTENCE = Sentence(text="The soup was cold.", target="soup")
# A given example is never looked up in the cache, so the commonsense model has to run.
PLAIN_DIALOGUE = Dialogue(
    turns=(Turn(text="Thank you.", example=Example(text="Thanks a lot.", label="neutral")),)
)


def chunked[Item](items: Iterable[Item], weigh: Callable[[Item], int]) -> Iterator[list[Item]]:
    """A cut depends only on the items since the last, so a resumed run makes the same batches."""
    chunk: list[Item] = []
    weight = 0
    for item in items:
        chunk.append(item)
        weight += weigh(item)
        if weight >= _CHUNK_WEIGHT:
            yield chunk
            chunk, weight = [], 0
    if chunk:
        yield chunk


def row_weight(row: Row) -> int:
    return len(row.item.turns) if isinstance(row.item, Dialogue) else _SENTENCE_WEIGHT


def read_chunk(subtext: Subtext, rows: Sequence[Row], settings: RunSettings) -> list[Line]:
    def sentences(items: Sequence[Sentence]) -> Sequence[Sequence[Record]]:
        return subtext.sentiment.read(items, settings.sentence)

    def dialogues(items: Sequence[Dialogue]) -> Sequence[Sequence[Record]]:
        return [[trace] for trace in subtext.emotion.read(items, settings.dialogue)]

    outcomes: dict[int, Sequence[Record] | SubtextError] = {
        number: fault for number, item in rows if (fault := _fault(item))
    }
    good = [row for row in rows if row.number not in outcomes]
    outcomes |= isolating(
        sentences,
        {number: item for number, item in good if isinstance(item, Sentence)},
        lambda: sentences([PLAIN_SENTENCE]),
    )
    outcomes |= isolating(
        dialogues,
        {number: item for number, item in good if isinstance(item, Dialogue)},
        lambda: dialogues([PLAIN_DIALOGUE]),
    )
    return [line for row in rows for line in _lines(row, outcomes[row.number])]


def isolating[Item, Result](
    read: Callable[[Sequence[Item]], Sequence[Result]],
    items: dict[int, Item],
    probe: Callable[[], object],
) -> dict[int, Result | SubtextError]:
    """An item gets an error only if it fails alone while `probe`, a plain row, does not.

    If the probe fails too, a model is at fault, and its error stops the run.
    """

    def alone(item: Item) -> Result | SubtextError:
        try:
            return read([item])[0]
        except SubtextError as error:
            probe()
            return error

    try:
        return dict(zip(items, read(list(items.values())), strict=True)) if items else {}
    except SubtextError:
        probe()
    return {number: alone(item) for number, item in items.items()}


def _fault(item: Sentence | Dialogue | BadRow) -> InputError | None:
    if isinstance(item, BadRow):
        return InputError(item.error)
    try:
        if isinstance(item, Sentence):
            mentions.check(item)
        else:
            reading.check(item)
    except InputError as error:
        return error
    return None


def _lines(row: Row, outcome: Sequence[Record] | SubtextError) -> list[Line]:
    head = {"row": row.number, "id": row.item.id, "columns": row.item.columns}
    if isinstance(outcome, SubtextError):
        return [head | {"error": str(outcome)}]
    return [head | dict(trace) for trace in outcome]
