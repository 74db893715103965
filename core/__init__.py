"""Subtext: how a model reads what a sentence or a dialogue implies."""

import os

lazy from core.api import Subtext
lazy from core.evaluation.run import Run

__all__ = ["Run", "Subtext"]

# These libraries read their switches once, on import.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
# oneDNN and torch each keep 1,024 kernels, one for every input length met, which grows to 1.5 GB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
