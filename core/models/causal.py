"""A causal LM that answers every branch of a tree in one pass."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM

from core.errors import InputError, ModelError
from core.models import attention, device, loading, onednn
from core.models.batching import by_length
from core.models.checkpoint import Checkpoint
from core.models.packer import Packed, Packer, Token, branch_cuts, hidden_states, stack
from core.models.trees import Tree
from core.models.trunks import Trunks

_BATCH_TOKENS = 1536
_GROUP_TOKENS = 192


class CausalModel:
    def __init__(self, name: str, model: Any, tokenizer: Any) -> None:
        self.name, self._model, self._tokenizer = name, model, tokenizer
        self._packer, self._trunks = Packer(tokenizer), Trunks(model)
        self._head = self._model.get_output_embeddings()

    @torch.inference_mode()
    def choose(self, trees: Sequence[Tree], words: Sequence[str]) -> list[list[dict[str, float]]]:
        """For each branch of each tree, a distribution over `words` as its next word."""
        ids = first_tokens(self._packer, words)
        word_vectors = self._head.weight[ids].float()
        bias = 0 if self._head.bias is None else self._head.bias[ids].float()
        chosen: list[list[dict[str, float]]] = [[] for _ in trees]
        for index, pack in self._packs(trees).items():
            logits = self._read(pack).float() @ word_vectors.T + bias
            chosen[index] = [
                dict(zip(words, shares, strict=True))
                for shares in logits.cpu().double().softmax(-1).tolist()
            ]
        return chosen

    def _read(self, pack: Packed) -> Tensor:
        """(branches, width). They go in groups over the cached trunk, to keep attention small."""
        tokens, cache = self._stack([pack.tokens]), self._trunks.cache([pack.trunk])
        trunk, states = pack.trunk_length, []
        for start, stop in pairwise(branch_cuts(pack.tokens, trunk, _GROUP_TOKENS)):
            keys = torch.cat([tokens[:, :trunk], tokens[:, start:stop]], dim=1)
            states.append(hidden_states(self._model, tokens[:, start:stop], keys, cache)[0])
            cache.crop(start - stop)
        return torch.cat(states)[pack.ends_past_trunk]

    @torch.inference_mode()
    def complete(self, trees: Sequence[Tree], stop: str, max_tokens: int) -> list[list[str]]:
        """For each branch of each tree, its greedy continuation up to `stop`."""
        completed: list[list[str]] = [[] for _ in trees]
        packs = list(self._packs(trees, max_tokens).items())
        for group in by_length([len(pack.tokens) for _, pack in packs], _BATCH_TOKENS):
            indices, batch = zip(*(packs[member] for member in group), strict=True)
            for index, branches in zip(indices, self._grow(batch, stop, max_tokens), strict=True):
                completed[index] = [self._text(ids).partition(stop)[0].strip() for ids in branches]
        return completed

    def _grow(self, packs: Sequence[Packed], stop: str, max_tokens: int) -> list[list[list[int]]]:
        """Adds one token a step to every unfinished branch at once."""
        written: list[list[list[int]]] = [[[] for _ in pack.question_ends] for pack in packs]
        trunks = [pack.trunk for pack in packs]
        keys, cache = self._stack(trunks), self._trunks.cache(trunks)
        fed = [pack.tokens[pack.trunk_length :] for pack in packs]
        tips = [(row, end) for row, pack in enumerate(packs) for end in pack.ends_past_trunk]
        for _ in range(max_tokens):
            tokens = self._stack(fed)
            keys = torch.cat([keys, tokens], dim=1)
            hidden = hidden_states(self._model, tokens, keys, cache)
            next_ids = self._head(hidden[tuple(zip(*tips, strict=True))]).argmax(-1).tolist()
            grown: list[list[Token]] = [[] for _ in packs]
            for (row, column), next_id in zip(tips, next_ids, strict=True):
                tip = fed[row][column]
                written[row][tip.branch].append(next_id)
                if next_id != self._tokenizer.eos_token_id and stop not in self._text([next_id]):
                    grown[row].append(tip._replace(id=next_id, position=tip.position + 1))
            fed = grown
            tips = [(row, column) for row, new in enumerate(fed) for column in range(len(new))]
            if not tips:
                break
        return written

    def _packs(self, trees: Sequence[Tree], room: int = 0) -> dict[int, Packed]:
        """By index, the trees that ask anything. Each must leave `room` for an answer."""
        packs = {
            index: self._packer.pack(tree) for index, tree in enumerate(trees) if tree.branches
        }
        limit = getattr(self._model.config, "max_position_embeddings", None)
        if limit and any(
            token.position + room >= limit for pack in packs.values() for token in pack.tokens
        ):
            raise InputError(f"A turn is longer than the {limit:,} tokens that the model can read.")
        return packs

    def _stack(self, rows: Sequence[Sequence[Token]]) -> Tensor:
        return stack(rows).to(self._model.device)

    def _text(self, ids: list[int]) -> str:
        return self._tokenizer.decode(ids, skip_special_tokens=True)


def load_causal(checkpoint: Checkpoint, dtype: torch.dtype | None = None) -> CausalModel:
    tokenizer = loading.load_tokenizer(checkpoint.base_folder())
    model = loading.load_merged(checkpoint, AutoModelForCausalLM, dtype or device.dtype())
    onednn.prepack(model.to(device.device()).base_model)
    attention.use_grouped(model)
    return CausalModel(checkpoint.name, model, tokenizer)


def first_tokens(packer: Packer, words: Sequence[str]) -> list[int]:
    """The token that stands for each word, which must be that word's alone."""
    ids = [packer.continuation(f" {word}")[0] for word in words]
    if alike := [word for word, id_ in zip(words, ids, strict=True) if ids.count(id_) > 1]:
        raise ModelError(f"The labels {', '.join(alike)} start with the same token. Rename one.")
    return ids
