"""The one training loop. A recipe hands it a model, examples and a loss, and gets weights back."""

import logging
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from pydantic import JsonValue, TypeAdapter
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import Trainer, TrainingArguments

from core.errors import InputError
from core.models import device, hub, loading
from core.models.batching import by_length
from core.models.checkpoint import MANIFEST, Checkpoint, Manifest
from core.training.progress import report_progress
from core.training.settings import Settings

log = logging.getLogger(__name__)

Row = TypeVar("Row")
_WEIGHTS = "trainable.safetensors"
_SAVES = 8


@dataclass(frozen=True)
class Lesson(Generic[Row]):
    """`learner(**collate(rows))` is the loss of those rows."""

    learner: nn.Module
    train: Sequence[Row]
    dev: Sequence[Row]
    length: Callable[[Row], int]
    collate: Callable[[Sequence[Row]], Mapping[str, Tensor]]


def adapt(settings: Settings, auto_class: Any, modules: Sequence[str], **config: Any) -> Any:
    """The base model with a fresh LoRA adapter on those of `modules` that it has."""
    model = loading.load_base(hub.fetch(settings.base), auto_class, device.dtype(), **config)
    peft = loading.import_peft()
    torch.manual_seed(settings.seed)
    lora = peft.LoraConfig(r=settings.rank, lora_alpha=2 * settings.rank, target_modules=modules)
    adapted = peft.get_peft_model(model, lora)
    for module in adapted.modules():
        # Autocast would only undo the adapter's cast of its input to fp32.
        if hasattr(module, "cast_input_dtype_enabled"):
            module.cast_input_dtype_enabled = False
    return adapted


def fit(lesson: Lesson[Row], settings: Settings, stage: str = "train") -> dict[str, JsonValue]:
    """Trains in place, going on from the last save if there is one, and returns the losses."""
    folder = work_folder(settings) / stage
    train = batches(lesson.train, lesson.length, settings)
    dev = batches(lesson.dev, lesson.length, settings)
    log.info(
        "%s: %d rows, %d tokens", stage, len(lesson.train), sum(map(lesson.length, lesson.train))
    )
    arguments = TrainingArguments(
        output_dir=str(folder),
        num_train_epochs=settings.epochs,
        learning_rate=settings.learning_rate,
        warmup_steps=0.05,
        seed=settings.seed,
        per_device_train_batch_size=1,
        per_device_eval_batch_size=1,
        bf16=device.dtype() == torch.bfloat16,
        use_cpu=device.device().type == "cpu",
        save_steps=1 / _SAVES,
        save_total_limit=2,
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
    )
    report_progress(trainer, stage)
    trainer.train(resume_from_checkpoint=_last_save(folder))
    losses = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
    return {"losses": losses, "dev_loss": trainer.evaluate(dev)["eval_loss"]}


def batches(
    rows: Sequence[Row], length: Callable[[Row], int], settings: Settings
) -> list[list[Row]]:
    shuffled = random.Random(settings.seed).sample(list(rows), len(rows))
    groups = by_length([length(row) for row in shuffled], settings.batch_tokens)
    return [[shuffled[index] for index in group] for group in groups]


def work_folder(settings: Settings) -> Path:
    """Holds what a killed run needs to go on. It belongs to one set of settings."""
    folder = settings.out / "work"
    record, wanted = folder / "settings.json", settings.model_dump_json(exclude={"out"})
    if record.is_file() and record.read_text("utf-8") != wanted:
        raise InputError(f"{settings.out} holds a run with other settings. Choose another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    record.write_text(wanted, "utf-8")
    return folder


def prepared(settings: Settings, shape: type[Row], prepare: Callable[[], Row]) -> Row:
    """Data that other models are slow to make, kept so that a resumed run has the very same."""
    path, adapter = work_folder(settings) / "data.json", TypeAdapter(shape)
    if not path.is_file():
        partial = path.with_suffix(".partial")
        partial.write_bytes(adapter.dump_json(prepare()))
        partial.replace(path)
    return adapter.validate_json(path.read_bytes())


def start_from(model: Any, checkpoint: Checkpoint) -> None:
    weights = load_file(checkpoint.folder / loading.ADAPTER)
    loading.import_peft().set_peft_model_state_dict(model, weights)


def save(
    model: Any,
    role: str,
    settings: Settings,
    results: Mapping[str, JsonValue],
    details: Mapping[str, JsonValue] | None = None,
) -> Checkpoint:
    """Writes the adapter in half precision. The manifest comes last and marks it as whole."""
    folder = settings.out
    folder.mkdir(parents=True, exist_ok=True)
    weights = loading.import_peft().get_peft_model_state_dict(model, save_embedding_layers=False)
    save_file({key: value.half() for key, value in weights.items()}, folder / loading.ADAPTER)
    config = model.peft_config["default"]
    config.base_model_name_or_path = settings.base
    config.save_pretrained(folder)
    manifest = Manifest(
        role=role,
        base=settings.base,
        revision=hub.PINNED_REVISIONS.get(settings.base),
        details=dict(details or {}),
        training=settings.model_dump(mode="json", exclude={"base", "out", "needs"}) | dict(results),
    )
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", "utf-8")
    return Checkpoint(folder, manifest)


def _last_save(folder: Path) -> str | None:
    """Trainer writes its state last, so a save without it was interrupted."""
    saves = [path.parent for path in folder.glob("checkpoint-*/trainer_state.json")]
    return str(max(saves, key=lambda path: int(path.name.split("-")[1]))) if saves else None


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
