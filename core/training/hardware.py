"""The precision that training runs in, and what to tell someone whose machine is too small."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from accelerate.utils.memory import clear_device_cache

from core.errors import ModelError
from core.models import device
from core.training.settings import Settings

_MOST_PARAMETERS_ON_A_CPU = 3e9


def precision() -> torch.dtype:
    """As at run time, except that a GPU without bf16 trains in fp16 rather than fp32."""
    if device.device().type != "cuda" or os.environ.get("SUBTEXT_PRECISION"):
        return device.dtype()
    return torch.bfloat16 if device.dtype() == torch.bfloat16 else torch.float16


def autocast(dtype: torch.dtype) -> torch.autocast:
    """Adapters are fp32 on a half-precision base, so outside the loop they need this to run."""
    is_half = dtype != torch.float32
    return torch.autocast(device.device().type, dtype if is_half else None, enabled=is_half)


def free_memory() -> None:
    """Models sit in reference cycles, so dropping the last name does not free them."""
    clear_device_cache(garbage_collection=True)


def require_device() -> None:
    if device.device().type == "cuda" and not torch.cuda.is_available():
        raise ModelError(
            "SUBTEXT_DEVICE asks for a GPU, but torch finds none. "
            "Check the driver with nvidia-smi, or unset it to use the CPU."
        )


def missing_gpu(name: str, parameters: int) -> str | None:
    """What to say, if a model this large has landed on the CPU without anyone asking for that."""
    by_default = device.device().type == "cpu" and not os.environ.get("SUBTEXT_DEVICE")
    if not by_default or parameters <= _MOST_PARAMETERS_ON_A_CPU:
        return None
    return (
        f"{name} has {parameters / 1e9:.1f} billion parameters, and torch finds no GPU. "
        "Choose a smaller model, or set SUBTEXT_DEVICE=cpu to go on regardless."
    )


@contextmanager
def explaining_faults(settings: Settings) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, MemoryError, ModelError) as error:
        if "InvalidCxxCompiler" in str(error):
            raise ModelError(
                "--method int8 needs a C++ compiler. Install one, or use --method lora."
            ) from error
        # While a model loads, the fault arrives wrapped in a ModelError.
        if not any(map(_is_out_of_memory, (error, error.__cause__))):
            raise
        remedies = {
            "--gradient-checkpointing": not settings.gradient_checkpointing,
            "--method qlora": settings.method != "qlora",
            f"--batch-tokens below {settings.batch_tokens}": True,
        }
        untried = ", ".join(remedy for remedy, is_left in remedies.items() if is_left)
        raise ModelError(
            f"Out of memory. Try {untried} or a smaller --base, with --overwrite. "
            "--dry-run estimates what a setting needs."
        ) from error


def _is_out_of_memory(error: BaseException | None) -> bool:
    # torch's CPU allocator raises a plain RuntimeError.
    is_typed = isinstance(error, torch.OutOfMemoryError | MemoryError)
    return is_typed or "DefaultCPUAllocator" in str(error)
