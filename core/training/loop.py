"""The one training loop. A recipe hands it a model, examples and a loss, and gets weights back."""

import logging
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import torch
from pydantic import JsonValue
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import Trainer, TrainingArguments

from core.models import device
from core.models.batching import by_length
from core.training import output
from core.training.progress import report_progress
from core.training.settings import Settings

log = logging.getLogger(__name__)

_WEIGHTS = "trainable.safetensors"
_SAVES = 8


@dataclass(frozen=True)
class Lesson[Row]:
    """`learner(**collate(rows))` is the loss of those rows."""

    learner: nn.Module
    train: Sequence[Row]
    dev: Sequence[Row]
    length: Callable[[Row], int]
    collate: Callable[[Sequence[Row]], Mapping[str, Tensor]]


def fit[Row](
    lesson: Lesson[Row], settings: Settings, precision: torch.dtype, rate: float = 1
) -> dict[str, JsonValue]:
    """Trains in place, going on from the last save if there is one, and returns the losses."""
    folder = output.work_folder(settings) / "train"
    train = batches(lesson.train, lesson.length, settings)
    # Only whole steps give the same weights however their batches are spread over processes.
    train += list(islice(cycle(train), -len(train) % (settings.accumulation * settings.processes)))
    dev = batches(lesson.dev, lesson.length, settings)
    stage = settings.out.name
    log.info(
        "%s: %d rows, %d tokens", stage, len(lesson.train), sum(map(lesson.length, lesson.train))
    )
    arguments = _Arguments(
        output_dir=str(folder),
        num_train_epochs=settings.epochs,
        learning_rate=rate * settings.learning_rate,
        warmup_steps=0.05,
        seed=settings.seed,
        per_device_train_batch_size=1,
        per_device_eval_batch_size=1,
        gradient_accumulation_steps=settings.accumulation,
        bf16=precision == torch.bfloat16,
        fp16=precision == torch.float16,
        use_cpu=device.device().type == "cpu",
        save_steps=1 / _SAVES,
        save_total_limit=2,
        eval_strategy="steps" if settings.keep_best else "no",
        eval_steps=1 / _SAVES,
        load_best_model_at_end=settings.keep_best,
        logging_steps=0.025,
        report_to="tensorboard",
        disable_tqdm=True,
        prediction_loss_only=True,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
    )
    trainer = _Trainer(
        lesson.learner,
        arguments,
        data_collator=lambda picked: dict(lesson.collate(picked[0])),
        train_dataset=train,
        eval_dataset=dev,
    )
    report_progress(trainer, stage)
    trainer.train(resume_from_checkpoint=_last_save(folder))
    losses = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
    kept_step = trainer.state.best_global_step or trainer.state.global_step
    return {"losses": losses, "kept_step": kept_step, "dev_loss": trainer.evaluate()["eval_loss"]}


def batches[Row](
    rows: Sequence[Row], length: Callable[[Row], int], settings: Settings
) -> list[list[Row]]:
    shuffled = random.Random(settings.seed).sample(list(rows), len(rows))
    groups = by_length([length(row) for row in shuffled], settings.batch_tokens)
    return [[shuffled[index] for index in group] for group in groups]


def _last_save(folder: Path) -> str | None:
    """Trainer writes its state last, so a save without it was interrupted."""
    saves = [path.parent for path in folder.glob("checkpoint-*/trainer_state.json")]
    return str(max(saves, key=lambda path: int(path.name.split("-")[1]))) if saves else None


class _Arguments(TrainingArguments):
    @property
    def n_gpu(self) -> int:
        """One GPU a process. With more, Trainer would cut each batch's tensors apart."""
        return min(super().n_gpu, 1)


class _Trainer(Trainer):
    """Takes the model's output as the loss, and saves only the weights that training changes."""

    def compute_loss(self, model: nn.Module, inputs: dict[str, Any], *_: Any, **__: Any) -> Tensor:
        return model(**inputs)

    def prediction_step(
        self, model: nn.Module, inputs: dict[str, Any], *_: Any, **__: Any
    ) -> tuple[Tensor, None, None]:
        with torch.no_grad():
            return model(**self._prepare_inputs(inputs)), None, None

    def _save(self, output_dir: str | None = None, state_dict: object = None) -> None:
        folder = Path(str(output_dir))
        folder.mkdir(parents=True, exist_ok=True)
        weights = {name: p.detach() for name, p in self.model.named_parameters() if p.requires_grad}
        save_file(weights, folder / _WEIGHTS)

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: object = None) -> None:
        self.model.load_state_dict(load_file(Path(resume_from_checkpoint) / _WEIGHTS), strict=False)

    def _load_best_model(self) -> None:
        self._load_from_checkpoint(self.state.best_model_checkpoint)
