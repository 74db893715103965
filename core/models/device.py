"""Chooses device and precision from the hardware."""

import os

import torch


def device() -> torch.device:
    """The accelerator if there is one; `SUBTEXT_DEVICE` overrides the choice."""
    if name := os.environ.get("SUBTEXT_DEVICE"):
        return torch.device(name)
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def dtype() -> torch.dtype:
    """bf16 where the hardware has instructions for it. Without them it is slower than fp32.

    `SUBTEXT_PRECISION`, `bf16` or `fp32`, overrides the choice.
    """
    if precision := os.environ.get("SUBTEXT_PRECISION"):
        return torch.bfloat16 if precision == "bf16" else torch.float32
    if device().type == "cuda":
        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bf16 = (
            device().type == "cpu"
            and torch.backends.cpu.get_cpu_capability() == "AVX512"
            and torch.cpu.get_capabilities().get("avx512_bf16", False)
        )
    return torch.bfloat16 if has_bf16 else torch.float32
