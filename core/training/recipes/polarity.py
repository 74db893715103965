"""Level 3: the masked LM, its continuous prompt and the verbalizer's weights."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM

from core.data.rows import POLARITIES, Sentence
from core.models import hub, loading
from core.models.checkpoint import Checkpoint
from core.models.masked import SOFT_PROMPT, Cloze
from core.sentiment import prompts, verbalizer
from core.training import loop, polarity_rows
from core.training.settings import Settings

DEFAULTS = Settings(base="FacebookAI/roberta-base", learning_rate=5e-4, batch_tokens=640)

_ADAPTED = ("query", "value", "intermediate.dense", "output.dense", "Wqkv", "Wo")
_PROMPT_START = " What the writer feels:"
_TEMPERATURES = [step / 20 for step in range(10, 61)]


class _Encoded(NamedTuple):
    ids: list[int]
    label: int


class _Learner(nn.Module):
    def __init__(self, cloze: Cloze, label_words: verbalizer.LabelWords) -> None:
        super().__init__()
        self.cloze, self.words = cloze, verbalizer.flatten(label_words)
        self._word_ids = cloze.word_ids(self.words)
        self._class_sizes = [len(label_words[label]) for label in POLARITIES]
        self.log_weights = nn.Parameter(torch.zeros(len(self.words)))

    def forward(self, ids: Tensor, labels: Tensor) -> Tensor:
        return self.loss(self.cloze(ids, self._word_ids), labels)

    def loss(self, logits: Tensor, labels: Tensor, temperature: float = 1.0) -> Tensor:
        shares = verbalizer.log_shares(logits, self.log_weights.to(logits), temperature)
        classes = [words.logsumexp(-1) for words in shares.split(self._class_sizes, dim=-1)]
        return nn.functional.nll_loss(torch.stack(classes, dim=-1), labels)


def train(settings: Settings) -> Checkpoint:
    rows, dev = loop.prepared(
        settings, tuple[list[Sentence], list[Sentence]], lambda: polarity_rows.prepare(settings)
    )
    tokenizer = loading.load_tokenizer(hub.fetch(settings.base))
    model = loop.adapt(settings, AutoModelForMaskedLM, _ADAPTED)
    start = tokenizer.encode(_PROMPT_START, add_special_tokens=False)
    cloze = Cloze(model, tokenizer, model.get_input_embeddings().weight[start].detach())
    learner = _Learner(cloze, verbalizer.default_words())

    def encode(row: Sentence) -> _Encoded:
        return _Encoded(cloze.encode(_prompt(row, cloze.mask)), POLARITIES.index(row.label))

    def collate(batch: Sequence[_Encoded]) -> dict[str, Tensor]:
        ids, labels = zip(*batch, strict=True)
        return {"ids": cloze.pad(ids), "labels": torch.tensor(labels)}

    lesson = loop.Lesson(
        learner, list(map(encode, rows)), list(map(encode, dev)), lambda row: len(row.ids), collate
    )
    results = loop.fit(lesson, settings)
    learned = verbalizer.Verbalizer(
        weights=dict(zip(learner.words, learner.log_weights.exp().tolist(), strict=True)),
        temperature=_calibrate(learner, dev),
    )
    save_file({"vectors": cloze.soft_prompt.detach().half()}, settings.out / SOFT_PROMPT)
    return loop.save(model, "polarity", settings, results, learned.model_dump())


def _prompt(row: Sentence, mask: str) -> str:
    return prompts.cloze(row.text, row.target or "", row.aspect or "", row.opinion or "", mask)


def _calibrate(learner: _Learner, dev: Sequence[Sentence]) -> float:
    """The temperature at which the dev rows' labels are likeliest."""
    cloze = learner.cloze.eval()
    labels = torch.tensor([POLARITIES.index(row.label) for row in dev])
    with (
        torch.inference_mode(),
        torch.autocast(
            cloze.model.device.type,
            enabled=cloze.model.dtype == torch.bfloat16,
            dtype=torch.bfloat16,
        ),
    ):
        logits = cloze.word_logits([_prompt(row, cloze.mask) for row in dev], learner.words)
        return min(_TEMPERATURES, key=lambda heat: learner.loss(logits, labels, heat).item())
