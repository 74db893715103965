"""Teaches an encoder-decoder to answer prompts. The reasoner and COMET both learn this way."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from core.data.rows import POLARITIES
from core.models import hub, loading
from core.models.batching import IGNORED, pad
from core.models.checkpoint import Checkpoint
from core.training import loop, output, trainee
from core.training.settings import Settings

ARCHITECTURE = trainee.Architecture(
    AutoModelForSeq2SeqLM,
    adapted=[("q", "v", "o", "wo"), ("q_proj", "v_proj", "out_proj", "fc2")],
    overflows_fp16=True,
)


class Pair(NamedTuple):
    prompt: str
    answer: str
    polarity: str | None = None
    """If given, the decoder's first step also learns to rank the three polarity words."""


class _Encoded(NamedTuple):
    prompt: list[int]
    answer: list[int]
    polarity: int


class _Learner(nn.Module):
    def __init__(self, model: Any, polarity_ids: list[int]) -> None:
        super().__init__()
        self.model, self._polarity_ids = model, polarity_ids

    def forward(self, prompts: Tensor, mask: Tensor, answers: Tensor, polarities: Tensor) -> Tensor:
        result = self.model(input_ids=prompts, attention_mask=mask, labels=answers, use_cache=False)
        first_step = result.logits[:, 0, self._polarity_ids].float()
        return result.loss + cross_entropy(first_step, polarities, reduction="sum") / len(prompts)


def teach(
    role: str,
    train: Sequence[Pair],
    dev: Sequence[Pair],
    settings: Settings,
    start: Checkpoint | None = None,
    rate: float = 1,
) -> Checkpoint:
    """Goes on from `start` if there is one, at `rate` times the settings' learning rate."""
    folder = hub.fetch(settings.base)
    tokenizer = loading.load_tokenizer(folder)
    config = AutoConfig.from_pretrained(folder)
    # On a CPU, drawing dropout masks and the unfused form of this GELU are slow.
    config.dropout_rate = 0.0
    if getattr(config, "dense_act_fn", None) == "gelu_new":
        config.dense_act_fn = "gelu_pytorch_tanh"
    model = trainee.load(settings, ARCHITECTURE, start, config=config)

    def encode(pair: Pair) -> _Encoded:
        polarity = POLARITIES.index(pair.polarity) if pair.polarity else IGNORED
        return _Encoded(tokenizer.encode(pair.prompt), tokenizer.encode(pair.answer), polarity)

    polarity_ids = [tokenizer.encode(word, add_special_tokens=False)[0] for word in POLARITIES]
    lesson = loop.Lesson(
        learner=_Learner(model, polarity_ids),
        train=list(map(encode, train)),
        dev=list(map(encode, dev)),
        length=lambda row: len(row.prompt) + len(row.answer),
        collate=partial(_collate, pad_id=tokenizer.pad_token_id),
    )
    results = loop.fit(lesson, settings, ARCHITECTURE.precision, rate)
    return output.save(model, role, settings, results)


def _collate(rows: Sequence[_Encoded], pad_id: int) -> dict[str, Tensor]:
    prompts = pad([row.prompt for row in rows], pad_id)
    return {
        "prompts": prompts,
        "mask": prompts != pad_id,
        "answers": pad([row.answer for row in rows], IGNORED),
        "polarities": torch.tensor([row.polarity for row in rows]),
    }
