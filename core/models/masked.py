"""A masked LM with a trained continuous prompt, read only at its mask."""

from collections.abc import Sequence
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM

from core.errors import InputError
from core.models import device, loading, onednn
from core.models.batching import by_length, pad
from core.models.checkpoint import Checkpoint

SOFT_PROMPT = "soft_prompt.safetensors"
_BATCH_TOKENS = 2048


class Cloze(nn.Module):
    """Puts the prompt vectors after the first token, and scores only the words asked for."""

    def __init__(self, model: Any, tokenizer: Any, soft_prompt: Tensor) -> None:
        super().__init__()
        self.model, self._tokenizer = model, tokenizer
        self.soft_prompt = nn.Parameter(soft_prompt.float())
        self._vocabulary = model.get_output_embeddings()
        # Without its last layer, any masked LM's head gives the vector that a word is scored by.
        passthrough = nn.Identity()
        passthrough.bias = self._vocabulary.bias
        model.set_output_embeddings(passthrough)

    def forward(self, ids: Tensor, word_ids: Sequence[int]) -> Tensor:
        """(prompts, tokens) to (prompts, words) logits."""
        embedded = self.model.get_input_embeddings()(ids)
        soft = self.soft_prompt.to(embedded.dtype).expand(len(ids), -1, -1)
        # The first token is repeated to hold the prompt vectors' places.
        places = torch.cat([ids[:, :1].expand(-1, soft.shape[1]), ids], dim=1)
        vectors = self.model(
            inputs_embeds=torch.cat([embedded[:, :1], soft, embedded[:, 1:]], dim=1),
            attention_mask=places != self._tokenizer.pad_token_id,
        ).logits[places == self._tokenizer.mask_token_id]
        weight, bias = self._vocabulary.weight[word_ids], self._vocabulary.bias[word_ids]
        with torch.autocast(ids.device.type, enabled=False):
            return nn.functional.linear(vectors.float(), weight.float(), bias.float())

    def encode(self, prompt: str) -> list[int]:
        ids = self._tokenizer.encode(prompt)
        room = min(self._tokenizer.model_max_length, self.model.config.max_position_embeddings)
        if (extra := len(ids) + len(self.soft_prompt) - room) > 0:
            raise InputError(
                f"The text, aspect and opinion are {extra} tokens too long for the polarity "
                "model. Shorten one of them."
            )
        return ids

    def word_ids(self, words: Sequence[str]) -> list[int]:
        """One mask stands for one token, so a longer word is refused."""
        if refused := unscorable(self._tokenizer, words):
            raise InputError(
                f"The polarity model scores only words of one token. Remove: {', '.join(refused)}."
            )
        return [_word_tokens(self._tokenizer, word)[0] for word in words]

    def pad(self, rows: Sequence[Sequence[int]]) -> Tensor:
        return pad(rows, self._tokenizer.pad_token_id)

    @torch.inference_mode()
    def word_logits(self, prompts: Sequence[str], words: Sequence[str]) -> Tensor:
        """(prompts, words), in double precision on the CPU."""
        rows, word_ids = [self.encode(prompt) for prompt in prompts], self.word_ids(words)
        logits = torch.empty(len(rows), len(words), dtype=torch.float64)
        for group in by_length([len(row) for row in rows], _BATCH_TOKENS):
            ids = self.pad([rows[index] for index in group]).to(self.soft_prompt.device)
            logits[group] = self(ids, word_ids).cpu().double()
        return logits

    @property
    def mask(self) -> str:
        return self._tokenizer.mask_token


def unscorable(tokenizer: Any, words: Sequence[str]) -> list[str]:
    """The words that are not one ordinary token."""
    special = set(tokenizer.all_special_ids)
    encoded = {word: _word_tokens(tokenizer, word) for word in words}
    return [word for word, ids in encoded.items() if len(ids) != 1 or ids[0] in special]


def _word_tokens(tokenizer: Any, word: str) -> list[int]:
    return tokenizer.encode(f" {word}", add_special_tokens=False)


def load_cloze(checkpoint: Checkpoint) -> Cloze:
    tokenizer = loading.load_tokenizer(checkpoint.base_folder())
    model = loading.load_merged(checkpoint, AutoModelForMaskedLM, device.dtype())
    with loading.reading(checkpoint.folder):
        soft_prompt = load_file(checkpoint.folder / SOFT_PROMPT)["vectors"]
    cloze = Cloze(model, tokenizer, soft_prompt).to(device.device())
    onednn.prepack(model.base_model)
    return cloze
