"""Training progress on standard error, where Trainer would print to standard output."""

from typing import Any

from tqdm import tqdm
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainerState


def report_progress(trainer: Trainer, stage: str) -> None:
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(_Bar(stage))


class _Bar(TrainerCallback):
    def __init__(self, stage: str) -> None:
        self._stage = stage

    def on_train_begin(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        self._bar = tqdm(
            desc=self._stage,
            total=state.max_steps,
            initial=state.global_step,
            smoothing=0,
            mininterval=1,
            disable=not state.is_world_process_zero,
        )

    def on_step_end(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        self._bar.update()

    def on_log(self, args: Any, state: TrainerState, control: Any, **fields: Any) -> None:
        if "loss" in fields["logs"]:
            self._bar.set_postfix(loss=fields["logs"]["loss"], refresh=False)

    def on_train_end(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        self._bar.close()
