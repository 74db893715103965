"""A folder of trained weights, and the manifest that says which base they belong to."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, JsonValue, ValidationError

from core.errors import ModelError
from core.models import hub
from core.paths import CHECKPOINTS

MANIFEST = "subtext.json"


class Manifest(BaseModel):
    format: Literal[1] = 1
    role: str
    base: str
    revision: str | None = None
    details: dict[str, JsonValue] = {}
    training: dict[str, JsonValue] = {}


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValidationError) as error:
        raise ModelError(
            f"{folder} is not a Subtext checkpoint: its {MANIFEST} is missing or damaged."
        ) from error


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, role: str, folder: Path | None = None) -> Self:
        """The checkpoint in `folder`, or the shipped one for the role."""
        folder = folder or CHECKPOINTS / role
        manifest = read_manifest(folder)
        if manifest.role != role:
            raise ModelError(f"{folder} holds a {manifest.role} checkpoint, not a {role} one.")
        return cls(folder, manifest)

    @classmethod
    def published(cls, role: str, name: str) -> Self:
        """Someone else's whole model, by Hub id or folder."""
        return cls(hub.fetch(name), Manifest(role=role, base=name, details={"published": True}))

    def base_folder(self) -> Path:
        """A fully fine-tuned checkpoint is its own base."""
        if (self.folder / "config.json").is_file():
            return self.folder
        return hub.fetch(self.manifest.base, self.manifest.revision)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the weights, so it keys caches and identifies the model in a trace."""
        digest = hashlib.sha256(self.manifest.model_dump_json(exclude={"training"}).encode())
        for path in sorted(self.folder.glob("*.safetensors")):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:12]

    @property
    def name(self) -> str:
        return f"{self.manifest.base} + {self.manifest.role}@{self.fingerprint}"
