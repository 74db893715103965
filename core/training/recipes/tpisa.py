"""TPISA as published: a chat model's aspects and opinions for SemEval, and then BERT."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Literal

from pydantic import Field
from tqdm import tqdm

from core.data import corpora
from core.errors import InputError
from core.models.checkpoint import Checkpoint
from core.models.endpoint import Endpoint, NoAnswerError
from core.models.shelf import Shelf
from core.sentiment.endpoint_reasoner import EndpointReasoner
from core.sentiment.options import SentenceOptions
from core.sentiment.reasoner import Question
from core.sentiment.vote import vote
from core.training import masked, polarity_rows
from core.training.polarity_rows import Ask, Split
from core.training.sampling import take
from core.training.settings import PolaritySettings

log = logging.getLogger(__name__)


class TpisaSettings(PolaritySettings):
    corpora: tuple[Literal["restaurant", "laptop"], ...] = ("restaurant", "laptop")
    endpoint: str | None = Field(default=None, exclude=True, repr=False)
    """Never written down, since a URL may hold a password."""
    endpoint_model: str | None = None
    endpoint_timeout: int = Field(default=60, exclude=True)


DEFAULTS = TpisaSettings(
    base="google-bert/bert-base-uncased",
    learning_rate=5e-4,
    epochs=3,
    batch_tokens=1024,
    keep_best=True,
)
ARCHITECTURE = masked.ARCHITECTURE


def check(settings: TpisaSettings) -> dict[str, int]:
    _reasoner(settings)
    return masked.check(settings, *_rows(settings))


def train(settings: TpisaSettings) -> Checkpoint:
    return masked.teach(settings, lambda: _prepare(settings))


def _reasoner(settings: TpisaSettings) -> EndpointReasoner:
    url, model = settings.endpoint, settings.endpoint_model
    if url is None or model is None:
        raise InputError("tpisa asks a chat model for steps. Give --endpoint and --endpoint-model.")
    return EndpointReasoner(Endpoint(url, model, timeout=settings.endpoint_timeout))


def _rows(settings: TpisaSettings) -> Split:
    rows, dev = polarity_rows.from_file(settings.data, settings) if settings.data else ([], [])
    for domain in dict.fromkeys(settings.corpora):
        rows += take(corpora.semeval(domain, "train"), settings)
        dev += take(corpora.semeval(domain, "dev"), settings)
    return rows, dev


def _prepare(settings: TpisaSettings) -> Split:
    answer = partial(_voted, shelf=Shelf(settings.needs))
    return polarity_rows.with_steps(_rows(settings), _reasoner(settings), answer)


def _voted(ask: Ask, questions: Sequence[Question], shelf: Shelf) -> list[str]:
    """Asks as the pipeline does by default, so that every training seed shares cached replies."""
    options, winners = SentenceOptions(), []
    for question in tqdm(questions, desc=ask.__name__, mininterval=1):
        winners.append("")
        # One row that the model refuses must not block the run for good.
        with suppress(NoAnswerError):
            (reply,) = ask([question], options.samples, options.seed)
            if any(texts := [answer.text for answer in reply.answers]):
                winners[-1] = vote(reply, shelf.embedder.embed(texts)).samples[0].text
    if unanswered := winners.count(""):
        log.warning("%d rows got no answer, and are trained without that step.", unanswered)
    return winners
