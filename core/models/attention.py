"""Llama's attention for bf16 on a CPU, without a copy of the keys and values for every head."""

from typing import Any

from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

_NAME = "grouped"


def use_grouped(model: Any) -> None:
    """In place, for inference. It replaces only transformers' eager attention, in a Llama."""
    if (model.config.model_type, model.config._attn_implementation) == ("llama", "eager"):
        AttentionInterface.register(_NAME, _attend)
        AttentionMaskInterface.register(_NAME, eager_mask)
        model.set_attn_implementation(_NAME)


def _attend(
    _module: object,
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    mask: Tensor,
    scaling: float,
    **_: object,
) -> tuple[Tensor, None]:
    """The heads that share their keys are laid end to end, as if they were more queries."""
    rows, heads, tokens, width = queries.shape
    groups, seen = keys.shape[1:3]
    scores = (queries * scaling).reshape(rows, groups, -1, width) @ keys.mT
    weights = scores.view(rows, heads, tokens, seen).add_(mask).softmax(-1)
    mixed = weights.view(rows, groups, -1, seen) @ values
    return mixed.view(rows, heads, tokens, width).transpose(1, 2).contiguous(), None
