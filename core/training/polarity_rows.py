"""What level 3 is trained on: what it will meet, and the edits that people will make.

Written steps are always right, so alone they would teach it to copy the opinion. The reasoner's
answers on rows that it never saw teach it to weigh the sentence too, and rewritten opinions whose
label follows the opinion teach it to answer an edit.
"""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence

from core.data import corpora, teaching
from core.data.rows import Sentence
from core.models.shelf import Shelf
from core.sentiment.reasoner import Question, TaughtReasoner
from core.training.recipes import reasoner
from core.training.sampling import take
from core.training.settings import Settings

log = logging.getLogger(__name__)

_OPPOSITE = {"positive": "negative", "negative": "positive"}


def prepare(settings: Settings) -> tuple[list[Sentence], list[Sentence]]:
    rng = random.Random(settings.seed)
    everyday = take(teaching.sentences("train"), settings)
    reviews = reasoner.semeval_with_steps()
    taught = take([row for row in reviews if reasoner.is_taught(row)], settings)
    unseen = take([row for row in reviews if not reasoner.is_taught(row)], settings)
    dev = take(teaching.sentences("dev"), settings, 200)
    for domain in corpora.SEMEVAL:
        dev += take(corpora.semeval(domain, "dev"), settings, 100)
    reasoned = _reasoned(unseen + dev, Shelf(settings.needs))
    rows = reasoned[: len(unseen)]
    rows += [_with(row, aspect=None, opinion=None) for row in taught + everyday[0::2]]
    rows += [_drop_a_step(row, rng) for row in everyday[1::2]]
    rows += [
        _with(row, opinion=row.columns["opposite"], label=_OPPOSITE[row.label])
        for row in everyday
        if "opposite" in row.columns and row.label in _OPPOSITE
    ]
    # An opinion is also read alone, to tell when the verdict goes against it.
    rows += [Sentence(text=str(row.opinion), label=row.label) for row in (everyday + taught)[::8]]
    rows += take(_swapped(everyday, rng), settings, 600) + take(
        _swapped(taught, rng), settings, 200
    )
    return rows, reasoned[len(unseen) :]


def _reasoned(rows: Sequence[Sentence], shelf: Shelf) -> list[Sentence]:
    log.info("Asking the reasoner about %d rows that it has not seen", len(rows))
    model = TaughtReasoner(shelf)
    questions = [Question(row.text, row.target or "") for row in rows]
    questions = [
        question._replace(aspect=reply.answers[0].text)
        for question, reply in zip(questions, model.aspects(questions, 1), strict=True)
    ]
    return [
        _with(row, aspect=question.aspect, opinion=reply.answers[0].text)
        for row, question, reply in zip(rows, questions, model.opinions(questions, 1), strict=True)
    ]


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
