"""Chooses device and precision from the hardware."""

import os

import torch

from core.errors import InputError

_PRECISIONS = {"bf16": torch.bfloat16, "fp32": torch.float32}


def device() -> torch.device:
    """The accelerator if there is one; `SUBTEXT_DEVICE` overrides the choice."""
    if name := os.environ.get("SUBTEXT_DEVICE"):
        try:
            return torch.device(name)
        except RuntimeError as error:
            raise InputError(f'SUBTEXT_DEVICE is "{name}". Use cpu, cuda or mps.') from error
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def dtype() -> torch.dtype:
    """bf16 where the hardware has instructions for it. Without them it is slower than fp32.

    `SUBTEXT_PRECISION`, `bf16` or `fp32`, overrides the choice.
    """
    if precision := os.environ.get("SUBTEXT_PRECISION"):
        if precision not in _PRECISIONS:
            raise InputError(f'SUBTEXT_PRECISION is "{precision}". Use bf16 or fp32.')
        return _PRECISIONS[precision]
    if device().type == "cuda":
        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bf16 = (
            device().type == "cpu"
            and torch.backends.cpu.get_cpu_capability() == "AVX512"
            and torch.cpu.get_capabilities().get("avx512_bf16", False)
        )
    return torch.bfloat16 if has_bf16 else torch.float32
