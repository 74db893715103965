"""Attention for a CPU, which computes every score that a mask then hides."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import eager_mask

from core.models.packer import PACKED_FAMILIES

_RUN_TOKENS = 128


def use_grouped(model: Any) -> None:
    """In place, for inference. It replaces only transformers' eager attention, in a Llama."""
    if (model.config.model_type, model.config._attn_implementation) == ("llama", "eager"):
        _use(model, "grouped", _attend_grouped)


def use_runs(model: Any) -> None:
    """In place, for training on packed rows, where a token sees a small part of its row."""
    if model.device.type == "cpu" and model.config.model_type in PACKED_FAMILIES:
        _use(model, "runs", _attend_in_runs)


def _use(model: Any, name: str, attend: Callable[..., tuple[Tensor, None]]) -> None:
    AttentionInterface.register(name, attend)
    AttentionMaskInterface.register(name, eager_mask)
    model.set_attn_implementation(name)


def _attend_grouped(
    _module: object,
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    mask: Tensor,
    scaling: float,
    **_: object,
) -> tuple[Tensor, None]:
    """Heads that share their keys are laid end to end as more queries, which saves a copy each."""
    rows, heads, tokens, width = queries.shape
    groups, seen = keys.shape[1:3]
    scores = (queries * scaling).reshape(rows, groups, -1, width) @ keys.mT
    weights = scores.view(rows, heads, tokens, seen).add_(mask).softmax(-1)
    mixed = weights.view(rows, groups, -1, seen) @ values
    return mixed.view(rows, heads, tokens, width).transpose(1, 2).contiguous(), None


@torch.compiler.disable
def _attend_in_runs(
    module: object, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor, **options: Any
) -> tuple[Tensor, None]:
    """Each run of queries is given only the keys that one of them sees."""
    mixed = []
    for run, run_mask in zip(
        queries.split(_RUN_TOKENS, dim=2), mask.split(_RUN_TOKENS, dim=2), strict=True
    ):
        (seen,) = run_mask.amax((0, 1, 2)).eq(0).nonzero(as_tuple=True)
        visible = keys.index_select(2, seen), values.index_select(2, seen)
        mixed.append(
            sdpa_attention_forward(module, run, *visible, run_mask[..., seen], **options)[0]
        )
    return torch.cat(mixed, dim=1), None
