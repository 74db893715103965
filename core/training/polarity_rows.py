"""What level 3 is trained on: what it will meet, and the edits that people will make.

Written steps are always right, so alone they would teach it to copy the opinion. The reasoner's
answers on rows that it never saw teach it to weigh the sentence too, and rewritten opinions whose
label follows the opinion teach it to answer an edit.
"""

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Sequence

from core.data import corpora, teaching
from core.data.rows import Sentence
from core.models.shelf import Shelf
from core.sentiment.reasoner import Question, Reasoner, Reply, TaughtReasoner
from core.training import own_data
from core.training.recipes import reasoner
from core.training.sampling import take
from core.training.settings import DataFile, Settings

log = logging.getLogger(__name__)

Rows = list[Sentence]
Split = tuple[Rows, Rows]
Ask = Callable[[Sequence[Question], int, int], list[Reply]]

_OPPOSITE = {"positive": "negative", "negative": "positive"}


def sources(settings: Settings) -> tuple[Rows, Rows, Rows, Rows]:
    """Everyday rows, the reviews that the reasoner was taught, those that it was not, and dev."""
    everyday = take(teaching.sentences("train"), settings)
    reviews = reasoner.semeval_with_steps()
    taught = take([row for row in reviews if reasoner.is_taught(row)], settings)
    unseen = take([row for row in reviews if not reasoner.is_taught(row)], settings)
    dev = take(teaching.sentences("dev"), settings, 200)
    for domain in corpora.SEMEVAL:
        dev += take(corpora.semeval(domain, "dev"), settings, 100)
    return everyday, taught, unseen, dev


def prepare(settings: Settings) -> Split:
    rng = random.Random(settings.seed)
    everyday, taught, unseen, dev = sources(settings)
    rows, dev = _reasoned((_bare(unseen), _bare(dev)), settings)
    rows += _bare(taught + unseen + everyday[0::2])
    rows += [_drop_a_step(row, rng) for row in everyday[1::2]]
    rows += [
        _with(row, opinion=row.columns["opposite"], label=_OPPOSITE[row.label])
        for row in everyday
        if "opposite" in row.columns and row.label in _OPPOSITE
    ]
    rows += _opinions_alone(everyday + taught)
    rows += take(_swapped(everyday, rng), settings, 900)
    rows += take(_swapped(taught, rng), settings, 200)
    return rows, dev


def from_file(data: DataFile, settings: Settings) -> Split:
    rows, dev = own_data.sentences(data.path)
    return take(rows, settings), take(dev, settings)


def prepare_file(data: DataFile, settings: Settings) -> Split:
    """Each row with its steps and without, and some with another's opinion or an opinion alone."""
    rows, dev = _reasoned(from_file(data, settings), settings)
    swapped = _swapped(rows, random.Random(settings.seed))
    return rows + _bare(rows) + swapped[::4] + _opinions_alone(rows), dev


def with_steps(
    split: Split, model: Reasoner, answer: Callable[[Ask, Sequence[Question]], list[str]]
) -> Split:
    """Fills in the steps that the rows lack, each with the one text that `answer` settles on."""
    rows, first_dev = split[0] + split[1], len(split[0])
    for step, ask in (("aspect", model.aspects), ("opinion", model.opinions)):
        waiting = [row for row in rows if not getattr(row, step)]
        questions = [Question(row.text, row.target or "", row.aspect or "") for row in waiting]
        answers = iter(answer(ask, questions))
        rows = [row if getattr(row, step) else _with(row, **{step: next(answers)}) for row in rows]
    return rows[:first_dev], rows[first_dev:]


def _reasoned(split: Split, settings: Settings) -> Split:
    log.info("Asking the reasoner about %d rows that it has not seen", sum(map(len, split)))
    return with_steps(
        split,
        TaughtReasoner(Shelf(settings.needs)),
        lambda ask, questions: [reply.answers[0].text for reply in ask(questions, 1, 0)],
    )


def _bare(rows: Rows) -> Rows:
    return [_with(row, aspect=None, opinion=None) for row in rows]


def _opinions_alone(rows: Rows) -> Rows:
    """An opinion is also read alone, to tell when the verdict goes against it."""
    return [Sentence(text=str(row.opinion), label=row.label) for row in rows[::8]]


def _drop_a_step(row: Sentence, rng: random.Random) -> Sentence:
    (dropped,) = rng.choices([(), ("aspect",), ("opinion",)], weights=[0.6, 0.1, 0.3])
    return _with(row, **dict.fromkeys(dropped))


def _swapped(rows: Sequence[Sentence], rng: random.Random) -> list[Sentence]:
    """Each row with the opinion and label of another that has the same aspect and another label."""
    by_aspect = defaultdict(list)
    for row in rows:
        by_aspect[row.aspect].append(row)
    swapped = []
    for row in rows:
        if others := [other for other in by_aspect[row.aspect] if other.label != row.label]:
            donor = rng.choice(others)
            swapped.append(_with(row, opinion=donor.opinion, label=donor.label))
    return swapped


def _with(row: Sentence, **changes: str | None) -> Sentence:
    return row.model_copy(update=changes)
