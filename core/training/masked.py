"""Teaches level 3: a masked LM, its continuous prompt and the verbalizer's weights."""

import logging
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import nll_loss
from transformers import AutoModelForMaskedLM

from core.data.rows import POLARITIES, Sentence
from core.models import hub, loading
from core.models.checkpoint import Checkpoint
from core.models.masked import SOFT_PROMPT, Cloze, unscorable
from core.sentiment import prompts, verbalizer
from core.training import hardware, loop, output, processes, trainee
from core.training.polarity_rows import Rows, Split
from core.training.settings import Settings

log = logging.getLogger(__name__)

ARCHITECTURE = trainee.Architecture(
    AutoModelForMaskedLM,
    adapted=[("query", "value", "intermediate.dense", "output.dense"), ("Wqkv", "Wo")],
)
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
        return nll_loss(self.classes(self.cloze(ids, self._word_ids)), labels)

    def classes(self, logits: Tensor, temperature: float = 1.0) -> Tensor:
        """(prompts, words) logits to (prompts, classes) log probabilities."""
        shares = verbalizer.log_shares(logits, self.log_weights.to(logits), temperature)
        classes = [words.logsumexp(-1) for words in shares.split(self._class_sizes, dim=-1)]
        return torch.stack(classes, dim=-1)


def check(settings: Settings, rows: Rows, dev: Rows) -> dict[str, int]:
    dropped = _dropped_words(loading.load_tokenizer(hub.fetch(settings.base, weights=False)))
    if dropped:
        log.warning("Dropped, as not one token for %s: %s.", settings.base, ", ".join(dropped))
    words = verbalizer.flatten(verbalizer.default_words(without=dropped))
    return {"sentences": len(rows), "dev sentences": len(dev), "label words": len(words)}


def teach(settings: Settings, prepare: Callable[[], Split]) -> Checkpoint:
    rows, dev = output.prepared(settings, Split, prepare)
    tokenizer = loading.load_tokenizer(hub.fetch(settings.base))
    model = trainee.load(settings, ARCHITECTURE)
    start = tokenizer.encode(_PROMPT_START, add_special_tokens=False)
    head, dropped = model.get_output_embeddings(), _dropped_words(tokenizer)
    cloze = Cloze(model, tokenizer, model.get_input_embeddings().weight[start].detach())
    learner = _Learner(cloze, verbalizer.default_words(without=dropped))

    def encode(row: Sentence) -> _Encoded:
        return _Encoded(cloze.encode(_prompt(row, cloze.mask)), POLARITIES.index(row.label))

    def collate(batch: Sequence[_Encoded]) -> dict[str, Tensor]:
        ids, labels = zip(*batch, strict=True)
        return {"ids": cloze.pad(ids), "labels": torch.tensor(labels)}

    lesson = loop.Lesson(
        learner, list(map(encode, rows)), list(map(encode, dev)), lambda row: len(row.ids), collate
    )
    results = loop.fit(lesson, settings, ARCHITECTURE.precision)
    temperature, results["dev_accuracy"] = _calibrate(learner, dev)
    learned = verbalizer.Verbalizer(
        weights=dict(zip(learner.words, learner.log_weights.exp().tolist(), strict=True)),
        temperature=temperature,
        dropped=dropped,
    )
    vectors = {"vectors": cloze.soft_prompt.detach().half()}
    processes.on_main(lambda: save_file(vectors, settings.out / SOFT_PROMPT))
    # Cloze took the last layer off, and a fully fine-tuned model is saved whole.
    model.set_output_embeddings(head)
    details = learned.model_dump(mode="json", exclude_defaults=True)
    return output.save(model, "polarity", settings, results, details)


def _dropped_words(tokenizer: Any) -> list[str]:
    return unscorable(tokenizer, verbalizer.flatten(verbalizer.default_words()))


def _prompt(row: Sentence, mask: str) -> str:
    return prompts.cloze(row.text, row.target or "", row.aspect or "", row.opinion or "", mask)


def _calibrate(learner: _Learner, dev: Sequence[Sentence]) -> tuple[float, float]:
    """The temperature at which the dev rows' labels are likeliest, and the accuracy there."""
    cloze = learner.cloze.eval()
    labels = torch.tensor([POLARITIES.index(row.label) for row in dev])
    with torch.inference_mode(), hardware.autocast(ARCHITECTURE.precision):
        logits = cloze.word_logits([_prompt(row, cloze.mask) for row in dev], learner.words)
        best = min(
            _TEMPERATURES, key=lambda heat: nll_loss(learner.classes(logits, heat), labels).item()
        )
        return best, (learner.classes(logits, best).argmax(-1) == labels).double().mean().item()
