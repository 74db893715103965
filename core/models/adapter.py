"""Folds a LoRA adapter into its base. peft would too, but takes seconds to import and to wrap."""

from pathlib import Path
from typing import Literal

import torch
from pydantic import BaseModel
from safetensors.torch import load_file
from torch import nn

WEIGHTS = "adapter_model.safetensors"
CONFIG = "adapter_config.json"


class _Config(BaseModel):
    r: int
    lora_alpha: float
    # No recipe sets these, and each would change the sum.
    use_rslora: Literal[False] = False
    use_dora: Literal[False] = False
    rank_pattern: dict[str, None] = {}
    alpha_pattern: dict[str, None] = {}


@torch.no_grad()
def merge(model: nn.Module, folder: Path) -> None:
    config = _Config.model_validate_json((folder / CONFIG).read_bytes())
    weights = load_file(folder / WEIGHTS)
    layers = {f"base_model.model.{name}": layer for name, layer in model.named_modules()}
    for name in {key.partition(".lora_")[0] for key in weights}:
        down, up = (weights.get(f"{name}.lora_{side}.weight") for side in "AB")
        if name not in layers or down is None or up is None:
            raise ValueError(f"the adapter's {name} does not fit its base")
        change = up.float() @ down.float() * (config.lora_alpha / config.r)
        layer = layers[name]
        # GPT-2 stores its matrices transposed.
        layer.get_parameter("weight").add_(change if isinstance(layer, nn.Linear) else change.T)
