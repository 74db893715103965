"""Turns a checkpoint into a transformers model and its tokenizer."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from transformers import AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

from core.errors import ModelError
from core.models import device, hub
from core.models.checkpoint import Checkpoint

ADAPTER = "adapter_model.safetensors"

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def import_peft() -> ModuleType:
    """peft imports bitsandbytes, which on some CPUs would fetch and run a kernel from the Hub."""
    for library in ("bitsandbytes", "kernels"):
        logging.getLogger(library).setLevel(logging.ERROR)
    with hub.offline():
        import bitsandbytes  # noqa: F401
        import peft
    return peft


def load_tokenizer(folder: Path) -> PreTrainedTokenizerBase:
    with reading(folder):
        return AutoTokenizer.from_pretrained(folder)


def load_base(folder: Path, auto_class: Any, dtype: torch.dtype, **options: Any) -> PreTrainedModel:
    if device.device().type == "cpu" and dtype == torch.bfloat16:
        # torch's fused CPU attention is slower in bf16 than plain matrix products.
        options["attn_implementation"] = "eager"
    with reading(folder):
        return auto_class.from_pretrained(folder, dtype=dtype, use_safetensors=True, **options)


def load_merged(checkpoint: Checkpoint, auto_class: Any, dtype: torch.dtype) -> PreTrainedModel:
    """The base with the adapter folded in, so that the adapter costs nothing at run time."""
    folder = checkpoint.base_folder()
    model = load_base(folder, auto_class, dtype)
    if folder != checkpoint.folder:
        with reading(checkpoint.folder), hub.offline():
            # Without this file peft would fall back on a pickle.
            (checkpoint.folder / ADAPTER).stat()
            adapted = import_peft().PeftModel.from_pretrained(model, checkpoint.folder)
            # It warns that flan-t5's embeddings are not tied, which they never were.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                model = adapted.merge_and_unload()
    return model.eval().requires_grad_(False)


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Reports a failure to load as damage to `folder`."""
    try:
        yield
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise ModelError(
            f"Could not load the model in {folder} ({cause}). Restore that folder or, "
            "if it is in a cache, delete it and run again."
        ) from error
