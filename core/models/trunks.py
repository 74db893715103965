"""Remembers how a causal LM read recent trunks, so that later steps and edits start from there."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache

from core.models.packer import PACKED_FAMILIES, Token, hidden_states, stack

# Rounding depends on how tokens are grouped. With fixed cuts, what is remembered changes no result.
_PIECE_TOKENS = 128
_KEPT_BYTES = 150_000_000


class Trunks:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._pieces: OrderedDict[tuple[Token, ...], Tensor] = OrderedDict()

    def cache(self, trunks: Sequence[Sequence[Token]]) -> DynamicCache:
        """A row for each trunk, padded on the right."""
        if self._model.config.model_type not in PACKED_FAMILIES:
            return DynamicCache()
        return _as_cache(list(map(self._states, trunks)))

    def _states(self, trunk: Sequence[Token]) -> Tensor:
        """(tokens, layers, keys and values, heads, head width)."""
        pieces: list[Tensor] = []
        for start in range(0, len(trunk), _PIECE_TOKENS):
            through = tuple(trunk[: start + _PIECE_TOKENS])
            known = self._pieces.pop(through, None)
            pieces.append(self._read(through, start, pieces) if known is None else known)
            self._pieces[through] = pieces[-1]
            while sum(piece.nbytes for piece in self._pieces.values()) > _KEPT_BYTES:
                self._pieces.popitem(last=False)
        return torch.cat(pieces)

    def _read(self, tokens: Sequence[Token], start: int, earlier: list[Tensor]) -> Tensor:
        cache = _as_cache([torch.cat(earlier)]) if earlier else DynamicCache()
        keys = stack([tokens]).to(self._model.device)
        hidden_states(self._model, keys[:, start:], keys, cache)
        layers = [torch.cat([layer.keys, layer.values])[:, :, start:] for layer in cache.layers]
        return torch.stack(layers).permute(3, 0, 1, 2, 4)


def _as_cache(rows: list[Tensor]) -> DynamicCache:
    cache = DynamicCache()
    for number, (keys, values) in enumerate(pad_sequence(rows).permute(2, 3, 1, 4, 0, 5)):
        cache.update(keys, values, number)
    return cache
