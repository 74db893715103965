"""Lays a model's matrices out for oneDNN once, which torch would otherwise do at every product."""

import torch
from torch import Tensor, nn


def prepack(model: nn.Module) -> None:
    """In place, for inference. It changes nothing off an x86 CPU."""
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    if not (is_x86 and torch.backends.mkldnn.is_available()):
        return
    can_bf16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()
    dtypes = (torch.float32, torch.bfloat16) if can_bf16 else (torch.float32,)
    parents = [module for module in model.modules() if type(module) is not nn.Linear]
    for parent in parents:
        for name, child in parent.named_children():
            if type(child) is nn.Linear and child.weight.is_cpu and child.weight.dtype in dtypes:
                setattr(parent, name, _Linear(child))


class _Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight, None)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self._packed, self.bias, "none", [], "")

    @property
    def weight(self) -> Tensor:
        """A few families, such as Mamba, read a layer's matrix without calling it."""
        return self._packed.to_dense()
