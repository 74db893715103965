"""Turns a checkpoint into a transformers model and its tokenizer."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from transformers import AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

from core.errors import ModelError
from core.models import adapter, device
from core.models.checkpoint import Checkpoint

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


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
    # One weight left in the mapped file would keep all of it in memory, replaced layers included.
    for weight in model.parameters():
        weight.data = weight.data.clone()
    if folder != checkpoint.folder:
        with reading(checkpoint.folder):
            adapter.merge(model, checkpoint.folder)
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
