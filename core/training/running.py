"""Runs a recipe as the command line asks: checked first, and then once for each seed."""

import importlib
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any, cast

from core.errors import InputError, ModelError
from core.models import device, hub
from core.models.checkpoint import Checkpoint
from core.training import hardware, memory, output, processes
from core.training.settings import DataFile, Settings

_FULL_LEARNING_RATE = 2e-5


class Training:
    """`given` replaces the recipe's settings. Nothing is written until `run`."""

    def __init__(self, recipe: str, seeds: int = 1, overwrite: bool = False, **given: Any) -> None:
        hardware.require_device()
        self._recipe = importlib.import_module(f"core.training.recipes.{recipe}")
        self._overwrite = overwrite
        self.settings = settings = _settings(recipe, self._recipe.DEFAULTS, given)
        if settings.method == "int8" and device.device().type != "cpu":
            raise InputError("--method int8 is for a CPU. Use lora, or set SUBTEXT_DEVICE=cpu.")
        self._runs = [
            settings.model_copy(update={"seed": seed, "out": settings.out / f"seed-{seed}"})
            if seeds > 1
            else settings
            for seed in range(settings.seed, settings.seed + seeds)
        ]
        for run in self._runs:
            output.check_folder(run, overwrite)
        self._estimate = memory.estimate(settings, self._recipe.ARCHITECTURE)
        self._rows: dict[str, int] = self._recipe.check(settings)
        self._missing_gpu = hardware.missing_gpu(settings.base, self._estimate.parameters)

    def describe(self) -> str:
        precision = str(self._recipe.ARCHITECTURE.precision).removeprefix("torch.")
        lines = [
            f"Settings: {self.settings.model_dump_json(exclude_none=True)}",
            f"Data: {', '.join(f'{count:,} {what}' for what, count in self._rows.items())}",
            f"Device: {device.device().type}, in {precision}",
            str(self._estimate),
            self._missing_gpu,
        ]
        return "\n".join(filter(None, lines))

    def run(self) -> str:
        """The checkpoints' folders and, over several seeds, each dev score's mean and spread."""
        if self._missing_gpu:
            raise ModelError(self._missing_gpu)
        with processes.state().local_main_process_first():
            hub.fetch(self.settings.base)
        with hardware.explaining_faults(self.settings):
            if self._overwrite:
                processes.on_main(lambda: list(map(output.forget_work, self._runs)))
            trained = [self._recipe.train(run) for run in self._runs]
        lines = [str(checkpoint.folder) for checkpoint in trained]
        if len(trained) > 1:
            scores, path = _spread(trained), self.settings.out / "seeds.json"
            processes.on_main(lambda: path.write_text(json.dumps(scores, indent=2), "utf-8"))
            lines += [f"{name}: {s['mean']:.4f} ± {s['sd']:.4f}" for name, s in scores.items()]
        return "\n".join(lines)


def _settings(recipe: str, defaults: Settings, given: dict[str, Any]) -> Settings:
    if unknown := sorted(given.keys() - type(defaults).model_fields.keys()):
        option = unknown[0].replace("_", "-").replace("corpora", "corpus")
        raise InputError(f"--{option} does not apply to {recipe}.")
    implied: dict[str, Any] = {"out": Path("runs", recipe)}
    if given.get("method") == "full":
        implied["learning_rate"] = _FULL_LEARNING_RATE
    if path := given.get("data"):
        given = given | {"data": DataFile.at(path)}
        implied |= {"out": Path("runs", f"{recipe}-{path.stem}"), "keep_best": True}
        if hasattr(defaults, "corpora"):
            implied["corpora"] = ()
    launched = {"processes": processes.state().num_processes}
    return defaults.checked(**dict(defaults) | implied | given | launched)


def _spread(trained: Sequence[Checkpoint]) -> dict[str, dict[str, Any]]:
    results = [checkpoint.manifest.training for checkpoint in trained]
    scores = {
        name: [cast(float, result[name]) for result in results]
        for name in results[0]
        if name.startswith("dev_")
    }
    return {
        name: {"mean": mean(values), "sd": stdev(values), "values": values}
        for name, values in scores.items()
    }
