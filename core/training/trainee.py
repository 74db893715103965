"""Loads the model to be trained: with a LoRA adapter, the same over 8 or 4 bits, or whole."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from transformers import BitsAndBytesConfig

from core.models import adapter, device, hub, loading
from core.models.checkpoint import Checkpoint
from core.training import hardware, int8, processes
from core.training.lora import import_peft
from core.training.settings import Settings


class Architecture(NamedTuple):
    auto_class: Any
    adapted: Sequence[Sequence[str]]
    """LoRA's modules in each known family. Any other model gets it on every linear layer."""
    long_row: int = 512
    """Tokens, for the memory estimate. A row over the batch's budget is read alone, not cut."""
    overflows_fp16: bool = False

    @property
    def precision(self) -> torch.dtype:
        dtype = hardware.precision()
        return torch.float32 if dtype == torch.float16 and self.overflows_fp16 else dtype


def load(
    settings: Settings, architecture: Architecture, start: Checkpoint | None = None, **config: Any
) -> Any:
    """`start` is an earlier stage to go on from, trained by the same method."""
    hardware.free_memory()
    folder = start.base_folder() if start else hub.fetch(settings.base)
    # Small updates would be rounded away in half precision, so trained weights are always fp32.
    dtype = torch.float32 if settings.method == "full" else architecture.precision
    if settings.method == "qlora":
        config |= _four_bit(dtype)
    model = loading.load_base(folder, architecture.auto_class, dtype, **config)
    if settings.gradient_checkpointing:
        model.activation_checkpointing_enable()
    torch.manual_seed(settings.seed)
    if settings.method != "full":
        model = with_adapter(model, architecture, settings.rank)
        if start:
            weights = load_file(start.folder / adapter.WEIGHTS)
            import_peft().set_peft_model_state_dict(model, weights)
    for module in model.modules():
        # Autocast would only undo the adapter's cast of its input to fp32.
        if hasattr(module, "cast_input_dtype_enabled"):
            module.cast_input_dtype_enabled = False
        # Left on, one pass in eval mode repacks the 4-bit weights, and later gradients are wrong.
        if hasattr(module, "support_avx512bf16_for_cpu"):
            module.support_avx512bf16_for_cpu = False
    if settings.method == "int8":
        int8.convert(model)
    return model.to(device.device())


def with_adapter(model: Any, architecture: Architecture, rank: int) -> Any:
    names = [name for name, _ in model.named_modules()]
    known = (
        list(family)
        for family in architecture.adapted
        if all(any(name.endswith(f".{module}") for name in names) for module in family)
    )
    peft = import_peft()
    lora = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=next(known, "all-linear"))
    with warnings.catch_warnings():
        # peft mends this setting itself, for GPT-2's transposed layers.
        warnings.filterwarnings("ignore", "fan_in_fan_out")
        return peft.get_peft_model(model, lora)


def _four_bit(dtype: torch.dtype) -> dict[str, Any]:
    # transformers would otherwise be the first to import bitsandbytes, with the Hub in reach.
    import_peft()
    quantization = BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=dtype,
    )
    return {"quantization_config": quantization, "device_map": {"": processes.state().device}}
