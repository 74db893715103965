"""Groups token sequences so that little work is spent on padding."""

from collections.abc import Sequence

import torch
from torch import Tensor

IGNORED = -100
"""The target that torch's losses skip."""


def by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Indices in groups of like length, each within `budget` tokens once padded, or alone."""
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not groups or (len(groups[-1]) + 1) * lengths[index] > budget:
            groups.append([])
        groups[-1].append(index)
    return groups


def pad(rows: Sequence[Sequence[int]], value: int) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (width - len(row))] for row in rows], dtype=torch.long)
