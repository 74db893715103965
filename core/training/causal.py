"""Teaches a causal LM the answers on the branches of trees."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM

from core.models import attention
from core.models.packer import Packed, Packer, hidden_states, stack
from core.models.trees import Tree
from core.training.loop import Lesson
from core.training.trainee import Architecture

ARCHITECTURE = Architecture(
    AutoModelForCausalLM,
    # Llama's family, and Mamba's, whose other layers are read without being called.
    adapted=[("q_proj", "k_proj", "v_proj", "o_proj", "down_proj"), ("in_proj",)],
    long_row=2048,
)
# A fixed divisor gives every answer the same weight, however many share its batch.
_ANSWERS_PER_BATCH = 12


class _Encoded(NamedTuple):
    packed: Packed
    weights: list[float]


class _Learner(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Tensor, taught: Tensor, weights: Tensor) -> Tensor:
        rows, columns, answers = taught.unbind(-1)
        logits = self.model.get_output_embeddings()(
            hidden_states(self.model, tokens)[rows, columns]
        )
        losses = cross_entropy(logits.float(), answers, reduction="none")
        return (losses * weights).sum() / _ANSWERS_PER_BATCH


def lesson(
    model: Any, packer: Packer, train: Sequence[Tree], dev: Sequence[Tree]
) -> Lesson[_Encoded]:
    def encode(trees: Sequence[Tree]) -> list[_Encoded]:
        return [
            _Encoded(packer.pack(tree.pruned()), [branch.weight for branch in tree.branches])
            for tree in trees
            if tree.branches
        ]

    attention.use_runs(model)
    return Lesson(_Learner(model), encode(train), encode(dev), _length, _collate)


def _length(row: _Encoded) -> int:
    return len(row.packed.tokens)


def _collate(rows: Sequence[_Encoded]) -> dict[str, Tensor]:
    taught, weights = [], []
    for number, (packed, branch_weights) in enumerate(rows):
        for end, answer, weight in zip(
            packed.question_ends, packed.answers, branch_weights, strict=True
        ):
            taught += [(number, column, id_) for column, id_ in enumerate(answer, start=end)]
            weights += [weight / len(answer)] * len(answer)
    return {
        "tokens": stack([row.packed.tokens for row in rows]),
        "taught": torch.tensor(taught),
        "weights": torch.tensor(weights),
    }
