"""Subtext: how a model reads what a sentence or a dialogue implies."""

import importlib
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.api import Subtext
    from core.evaluation.run import Run

__all__ = ["Run", "Subtext"]

# These libraries read their switches once, on import.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
# oneDNN and torch each keep 1,024 kernels, one for every input length met, which grows to 1.5 GB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


def __getattr__(name: str) -> type:
    """Imported on first use, so that `subtext --help` is quick."""
    modules = {"Run": "core.evaluation.run", "Subtext": "core.api"}
    if name not in modules:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(modules[name]), name)
