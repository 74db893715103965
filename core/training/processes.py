"""The processes that `accelerate launch` or `torchrun` started. Without either there is one."""

from collections.abc import Callable
from datetime import timedelta

from accelerate import PartialState

from core.models import device

# The others wait while the main process prepares the data, which can take hours.
_PATIENCE = timedelta(days=2)


def state() -> PartialState:
    """The first call joins the other processes, and gives this one its own GPU."""
    return PartialState(cpu=device.device().type == "cpu", timeout=_PATIENCE)


def on_main(work: Callable[[], object]) -> None:
    """Every process must call this. All go on once the main one has done the work."""
    if state().is_main_process:
        work()
    state().wait_for_everyone()
