"""The models of one process. Each is loaded on first use, and torch with the first of them."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from core.models import hub
from core.models.checkpoint import Checkpoint
from core.models.lock import ModelLock
lazy from core.models.causal import CausalModel, load_causal
lazy from core.models.embedder import Embedder
lazy from core.models.masked import Cloze, load_cloze
lazy from core.models.seq2seq import Seq2Seq

ROLES = ("reasoner", "polarity", "emotion", "commonsense")
DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


class Shelf:
    """`checkpoints` replaces shipped folders by role.

    Its `embedder` names any Sentence-BERT, and its `comet` a COMET-BART.
    """

    lock = ModelLock()
    """Held while any model loads or runs: they share the processor, and some library state."""

    def __init__(self, checkpoints: Mapping[str, str | Path] | None = None) -> None:
        self._folders = dict(checkpoints or {})
        self._opened: dict[str, Checkpoint] = {}
        self.embedder_name = str(self._folders.get("embedder", DEFAULT_EMBEDDER))

    def checkpoint(self, role: str) -> Checkpoint:
        if role not in self._opened:
            folder, comet = self._folders.get(role), self._folders.get("comet")
            if role == "commonsense" and comet:
                self._opened[role] = Checkpoint.published(role, str(comet))
            else:
                self._opened[role] = Checkpoint.open(role, Path(folder) if folder else None)
        return self._opened[role]

    def fetch_bases(self) -> None:
        """Downloads, with progress, whichever base models are not on disk yet."""
        for role in ROLES:
            self.checkpoint(role).base_folder()
        hub.fetch(self.embedder_name)

    @cached_property
    def reasoner(self) -> Seq2Seq:
        return self._generator("reasoner")

    @cached_property
    def commonsense(self) -> Seq2Seq:
        return self._generator("commonsense")

    @cached_property
    def polarity(self) -> Cloze:
        return load_cloze(self.checkpoint("polarity"))

    @cached_property
    def emotion(self) -> CausalModel:
        return load_causal(self.checkpoint("emotion"))

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self.embedder_name)

    def _generator(self, role: str) -> Seq2Seq:
        return Seq2Seq(self.checkpoint(role))
