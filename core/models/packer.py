"""Lays a tree of prompts out as one sequence for a causal LM.

The trunk is read once. A mask and position ids let each branch see only itself and the trunk up to
its fork, exactly as if it had been run alone.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import torch
from torch import Tensor

from core.models.trees import Tree

TRUNK, PADDING = -1, -2
# Known to obey the mask and the position ids. ALiBi and recurrent layers do not, and would let a
# branch read later turns.
PACKED_FAMILIES = ("llama", "mistral", "qwen2", "qwen3", "gemma", "phi3", "glm", "gpt2", "gpt_neox")


class Token(NamedTuple):
    id: int
    position: int
    branch: int
    reach: int
    """How many trunk tokens it sees."""


class Packed(NamedTuple):
    tokens: list[Token]
    question_ends: list[int]
    """For each branch, the index of the token that predicts its answer."""
    answers: list[list[int]]
    trunk_length: int

    @property
    def trunk(self) -> list[Token]:
        return self.tokens[: self.trunk_length]

    @property
    def ends_past_trunk(self) -> list[int]:
        """`question_ends`, counted from the first token after the trunk."""
        return [end - self.trunk_length for end in self.question_ends]


class Packer:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._anchor_length = len(tokenizer.encode("a", add_special_tokens=False))
        self.continuation = lru_cache(maxsize=4096)(self._continuation)

    def pack(self, tree: Tree) -> Packed:
        trunk = self._tokenizer.encode(tree.trunk[0])
        reaches = [0, len(trunk)]
        for piece in tree.trunk[1:]:
            trunk += self.continuation(piece)
            reaches.append(len(trunk))
        tokens = [Token(id_, position, TRUNK, position) for position, id_ in enumerate(trunk)]
        question_ends, answers = [], []
        for number, branch in enumerate(tree.branches):
            question, answer = self.continuation(branch.question), self.continuation(branch.answer)
            question_ends.append(len(tokens) + len(question) - 1)
            answers.append(answer)
            reach = reaches[branch.fork]
            tokens += [
                Token(id_, position, number, reach)
                for position, id_ in enumerate(question + answer[:-1], start=reach)
            ]
        return Packed(tokens, question_ends, answers, len(trunk))

    def _continuation(self, text: str) -> list[int]:
        """Tokens of text in mid-sequence. Alone, some tokenizers would put a space before it."""
        return self._tokenizer.encode(f"a{text}", add_special_tokens=False)[self._anchor_length :]


def branch_cuts(tokens: Sequence[Token], trunk: int, size: int) -> list[int]:
    """From the trunk's end to the last token's, the edges of runs of whole branches."""
    cuts = [trunk]
    for index in range(trunk + 1, len(tokens)):
        if tokens[index].branch != tokens[index - 1].branch and index - cuts[-1] >= size:
            cuts.append(index)
    return [*cuts, len(tokens)]


def stack(rows: Sequence[Sequence[Token]]) -> Tensor:
    """(rows, tokens, the four fields of a Token), padded on the right."""
    width = max(map(len, rows))
    return torch.tensor([[*row, *[Token(0, 0, PADDING, 0)] * (width - len(row))] for row in rows])


def attention_mask(queries: Tensor, keys: Tensor, dtype: torch.dtype) -> Tensor:
    """(rows, 1, queries, keys). It is additive, as eager attention misreads a boolean mask."""
    _, position, branch, reach = queries[:, :, None].unbind(-1)
    _, key_position, key_branch, _ = keys[:, None].unbind(-1)
    in_trunk = (key_branch == TRUNK) & (key_position < reach)
    in_own_branch = (key_branch == branch) & (key_position <= position)
    mask = torch.zeros(in_trunk.shape, dtype=dtype, device=queries.device)
    return mask.masked_fill(~(in_trunk | in_own_branch), torch.finfo(dtype).min)[:, None]


def hidden_states(
    model: Any, tokens: Tensor, keys: Tensor | None = None, cache: Any = None
) -> Tensor:
    """(rows, tokens, width). With a cache, `keys` is all that it holds, followed by `tokens`."""
    keys = tokens if keys is None else keys
    if model.config.model_type not in PACKED_FAMILIES:
        return torch.stack([_branch_by_branch(model, row) for row in keys])[:, -tokens.shape[1] :]
    return model.get_decoder()(
        input_ids=tokens[..., 0],
        position_ids=tokens[..., 1],
        attention_mask=attention_mask(tokens, keys, model.dtype),
        cache=cache,
        use_cache=cache is not None,
    ).last_hidden_state


def _branch_by_branch(model: Any, row: Tensor) -> Tensor:
    """(tokens, width), with each branch run as a prompt of its own. The trunk's are left at 0."""
    ids, position, branch, reach = row.unbind(-1)
    places, states = [], []
    for number in branch[branch >= 0].unique():
        own = (branch == number).nonzero()[:, 0]
        prompt = torch.cat([ids[(branch == TRUNK) & (position < reach[own[0]])], ids[own]])
        hidden = model.get_decoder()(input_ids=prompt[None], use_cache=False).last_hidden_state
        places.append(own)
        states.append(hidden[0, -len(own) :])
    found = torch.cat(states)
    return found.new_zeros(len(row), found.shape[1]).index_copy(0, torch.cat(places), found)
