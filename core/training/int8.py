"""Faster LoRA on a CPU: the frozen layers multiply in int8, forwards and backwards.

Rounding costs what the products save unless it is fused, so each layer is also compiled.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

# T5's layers share their code, yet come in many variants.
_COMPILED_VARIANTS = 64


def convert(model: nn.Module) -> None:
    """Changes the repeated layers in place. The adapter and the head keep their precision."""
    torch._dynamo.config.recompile_limit = _COMPILED_VARIANTS
    for layer in _innermost_layers(model):
        for parent in list(layer.modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Linear and not child.weight.requires_grad:
                    setattr(parent, name, _Linear(child))
        layer.forward = _compiled_for_training(layer.forward)


class _Linear(nn.Module):
    weight: Tensor
    scales: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scales = _rounded(linear.weight)
        self.register_buffer("weight", weight)
        self.register_buffer("scales", scales.flatten())
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = _Product.apply(inputs, self.weight, self.scales)
        return outputs if self.bias is None else outputs + self.bias


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, scales: Tensor) -> Tensor:
        context.save_for_backward(weight, scales)
        return (_multiply(inputs, weight.T) * scales).to(inputs.dtype)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        (gradient,), (weight, scales) = gradients, context.saved_tensors
        return _multiply(gradient * scales, weight).to(gradient.dtype), None, None


def _multiply(values: Tensor, matrix: Tensor) -> Tensor:
    rows, scales = _rounded(values.reshape(-1, values.shape[-1]))
    return (torch._int_mm(rows, matrix) * scales).reshape(*values.shape[:-1], -1)


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as int8, and the (rows, 1) scales that restore them."""
    rows = rows.float()
    scales = rows.abs().amax(-1, keepdim=True).clamp(min=1e-20) / 127
    return (rows / scales).round().to(torch.int8), scales


def _innermost_layers(model: nn.Module) -> list[nn.Module]:
    stacks = [module for module in model.modules() if isinstance(module, nn.ModuleList)]
    return [
        layer
        for stack in stacks
        for layer in stack
        if not any(isinstance(module, nn.ModuleList) for module in layer.modules())
    ]


def _compiled_for_training(forward: Callable[..., Any]) -> Callable[..., Any]:
    """A dev pass is over before a second compilation would be."""
    compiled = torch.compile(forward, dynamic=True)
    return lambda *args, **keys: (compiled if torch.is_grad_enabled() else forward)(*args, **keys)
