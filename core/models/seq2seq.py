"""Text generation with an encoder-decoder checkpoint, run as int8 by CTranslate2."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import ctranslate2
import torch
from filelock import FileLock
from transformers import AutoModelForSeq2SeqLM

from core.data.saving import writing
from core.models import loading
from core.models.answer import Answer
from core.models.checkpoint import Checkpoint
from core.paths import cache_folder

log = logging.getLogger(__name__)

_BATCH_BEAMS = 96

Precision = Literal["int8", "float32"]


class Seq2Seq:
    def __init__(self, checkpoint: Checkpoint, precision: Precision = "int8") -> None:
        self.name = checkpoint.name
        folder = _converted(checkpoint, precision)
        self._tokenizer = loading.load_tokenizer(folder / "tokenizer")
        with loading.reading(folder):
            self._translator = ctranslate2.Translator(
                str(folder), compute_type=precision, intra_threads=torch.get_num_threads()
            )

    def generate(
        self,
        prompts: Sequence[str],
        *,
        max_tokens: int,
        count: int = 1,
        starts: Sequence[str] | None = None,
        stop: str | None = None,
    ) -> list[list[Answer]]:
        """The `count` best answers to each prompt, each going on from its start and up to `stop`.

        Beam search has no random stream, so a prompt gets the same answers alone and in a batch.
        """
        tokenizer = self._tokenizer
        prefixes = [tokenizer.tokenize(start) for start in starts or [""] * len(prompts)]
        ends = [tokenizer.eos_token]
        if stop:
            ends.append(tokenizer.tokenize(f"a{stop}")[-1])
        results = self._translator.translate_batch(
            [tokenizer.tokenize(prompt, add_special_tokens=True) for prompt in prompts],
            target_prefix=prefixes if starts else None,
            beam_size=count,
            num_hypotheses=count,
            end_token=ends,
            max_input_length=0,
            max_decoding_length=max_tokens + max(map(len, prefixes), default=0),
            max_batch_size=max(1, _BATCH_BEAMS // count),
            length_penalty=0,
            disable_unk=True,
            return_scores=True,
        )
        return [
            [
                self._answer(tokens[len(prefix) :][:max_tokens], score)
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
            ]
            for result, prefix in zip(results, prefixes, strict=True)
        ]

    def _answer(self, tokens: list[str], log_probability: float) -> Answer:
        ids = self._tokenizer.convert_tokens_to_ids(tokens)
        text = self._tokenizer.decode(ids, skip_special_tokens=True).strip()
        return Answer(text, math.exp(log_probability))


class _Converter(ctranslate2.converters.TransformersConverter):
    def __init__(self, checkpoint: Checkpoint, precision: Precision) -> None:
        super().__init__(str(checkpoint.base_folder()))
        self._checkpoint = checkpoint
        # Half the memory of fp32, and still far finer than the int8 that it becomes.
        self._dtype = torch.float16 if precision == "int8" else torch.float32

    def load_model(self, *_: object, **__: object) -> torch.nn.Module:
        model = loading.load_merged(self._checkpoint, AutoModelForSeq2SeqLM, self._dtype)
        # CTranslate2 needs this of a BART, and transformers no longer writes it.
        vars(model.config).setdefault("normalize_before", False)
        return model


def _converted(checkpoint: Checkpoint, precision: Precision) -> Path:
    """Converts once. The folder gets its name last, so an interrupted conversion starts afresh."""
    role = checkpoint.manifest.role
    folder = cache_folder() / precision / f"{role}-{checkpoint.fingerprint}"
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            converter = _Converter(checkpoint, precision)
            log.info("Converting the %s model to %s. This happens once.", role, precision)
            partial = folder.with_suffix(".partial")
            with loading.reading(checkpoint.folder):
                stored = "int8_float32" if precision == "int8" else precision
                converter.convert(str(partial), quantization=stored, force=True)
            tokenizer = loading.load_tokenizer(checkpoint.base_folder())
            tokenizer.save_pretrained(partial / "tokenizer")
            partial.rename(folder)
    return folder
