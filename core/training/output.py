"""A run's folder: what a killed run needs to go on, and in the end the checkpoint."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import JsonValue, TypeAdapter, ValidationError
from safetensors.torch import save_file

from core.data.saving import write_whole
from core.errors import InputError
from core.models import adapter, hub, loading
from core.models.checkpoint import MANIFEST, Checkpoint, Manifest
from core.paths import CHECKPOINTS
from core.training import hardware, processes
from core.training.lora import import_peft
from core.training.settings import Settings

_RECORD = Path("work", "settings.json")
_WEIGHT_FILES = ("config.json", "model*.safetensors*", adapter.CONFIG, adapter.WEIGHTS)


def check_folder(settings: Settings, overwrite: bool) -> None:
    """Refuses a folder in which this run would replace what is not its own."""
    out = settings.out
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Choose another --out.")
    is_ours = (out / _RECORD).is_file() or (out / MANIFEST).is_file()
    if out.resolve() == Path(settings.base).resolve() or (
        not is_ours and any(any(out.glob(pattern)) for pattern in _WEIGHT_FILES)
    ):
        raise InputError(f"{out} holds a model that must not be replaced. Choose another --out.")
    if overwrite:
        return
    if (out / _RECORD).is_file():
        _refuse_other_settings(settings)
    elif out.resolve().is_relative_to(CHECKPOINTS):
        raise InputError(f"{out} is for shipped checkpoints. Choose another --out, or --overwrite.")
    elif is_ours:
        raise InputError(f"{out} holds a checkpoint. Choose another --out, or --overwrite.")


def forget_work(settings: Settings) -> None:
    """An old checkpoint stays until the new one is ready to take its place."""
    if (record := settings.out / _RECORD).is_file():
        shutil.rmtree(record.parent)


def work_folder(settings: Settings) -> Path:
    """It belongs to one set of settings."""
    record = settings.out / _RECORD
    if record.is_file():
        _refuse_other_settings(settings)
    elif processes.state().is_main_process:
        write_whole(record, _as_record(settings))
    return record.parent


def prepared[Data](settings: Settings, shape: Any, prepare: Callable[[], Data]) -> Data:
    """Data that other models are slow to make, kept so that a resumed run has the very same."""
    path, codec = work_folder(settings) / "data.json", TypeAdapter(shape)

    def write() -> None:
        if not path.is_file():
            hardware.free_memory()
            write_whole(path, codec.dump_json(prepare()))

    processes.on_main(write)
    return codec.validate_json(path.read_bytes())


def save(
    model: Any,
    role: str,
    settings: Settings,
    results: Mapping[str, JsonValue],
    details: Mapping[str, JsonValue] | None = None,
) -> Checkpoint:
    """Writes the weights in half precision. The manifest comes last and marks them as whole."""
    manifest = Manifest(
        role=role,
        base=settings.base,
        revision=hub.PINNED_REVISIONS.get(settings.base),
        details=dict(details or {}),
        training=settings.model_dump(mode="json", exclude={"base", "out", "needs"}) | dict(results),
    )

    def write() -> None:
        # Files that another method left would be loaded in place of these.
        for pattern in (MANIFEST, *_WEIGHT_FILES):
            for stale in settings.out.glob(pattern):
                stale.unlink()
        (_save_model if settings.method == "full" else _save_adapter)(model, settings)
        write_whole(settings.out / MANIFEST, f"{manifest.model_dump_json(indent=2)}\n".encode())

    processes.on_main(write)
    return Checkpoint.open(role, settings.out)


def _save_adapter(model: Any, settings: Settings) -> None:
    weights = import_peft().get_peft_model_state_dict(model, save_embedding_layers=False)
    save_file({key: value.half() for key, value in weights.items()}, settings.out / adapter.WEIGHTS)
    config = model.peft_config["default"]
    config.base_model_name_or_path = settings.base
    config.save_pretrained(settings.out)


def _save_model(model: Any, settings: Settings) -> None:
    model.half().save_pretrained(settings.out)
    loading.load_tokenizer(hub.fetch(settings.base)).save_pretrained(settings.out)


def _as_record(settings: Settings) -> bytes:
    return settings.model_dump_json(exclude={"out"}).encode()


def _refuse_other_settings(settings: Settings) -> None:
    try:
        recorded = settings.model_validate_json((settings.out / _RECORD).read_bytes())
        is_same = _as_record(recorded) == _as_record(settings)
    except ValidationError:
        is_same = False
    if not is_same:
        raise InputError(
            f"{settings.out} holds a run with other settings or data. "
            "Choose another --out, or --overwrite."
        )
