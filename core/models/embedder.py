"""Sentence-BERT vectors, of unit length so that a dot product is a cosine."""

from collections.abc import Sequence

import numpy as np
from sentence_transformers import SentenceTransformer

from core.models import device, hub, loading


class Embedder:
    def __init__(self, name: str) -> None:
        self.name = name
        folder = hub.fetch(name)
        with loading.reading(folder), hub.offline():
            self._model = SentenceTransformer(str(folder), device=str(device.device()))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return self._model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
