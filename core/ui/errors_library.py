"""The runs that one visitor may open, and where that visitor's uploads, runs and notes are kept."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from core.data import files
from core.data.saving import writing
from core.errors import InputError
from core.evaluation.catalogue import Listing, list_runs
from core.evaluation.record import RunFiles, runs_folder
from core.paths import data_folder
lazy from core.evaluation.run import Run


@dataclass
class Library:
    is_owner: bool
    """The owner works in the runs folder. Anyone else has a folder that goes when they do."""

    @property
    def folder(self) -> Path:
        return runs_folder() if self.is_owner else self._private("runs")

    def listings(self) -> dict[str, Listing]:
        """By name. The page sends a name back, and it is only ever looked up here."""
        return {listing.path.name: listing for listing in list_runs(self.folder)}

    def open(self, name: str) -> Run:
        if not (listing := self.listings().get(name)):
            raise InputError("That run is not in the list. Pick another.")
        run = Run.open(listing.path)
        if self.is_owner:
            return run
        # Everyone reads one copy of a shipped run, and the notes beside it are the owner's.
        return replace(run, notes_path=RunFiles.at(self.folder / run.path.name).notes)

    def take(self, upload: Path) -> Path:
        """A private copy, in place of the one before. Its name becomes the run's."""
        content, folder = files.read_bytes(upload), self._private("upload")
        for earlier in folder.iterdir():
            earlier.unlink()
        with writing(kept := folder / upload.name):
            kept.write_bytes(content)
        return kept

    def discreet(self, message: str) -> str:
        """Only the owner is told where the server keeps its files."""
        if not self.is_owner:
            for folder in (self._scratch.name, runs_folder(), data_folder()):
                message = message.replace(f"{folder}{os.sep}", "")
        return message

    def _private(self, name: str) -> Path:
        folder = Path(self._scratch.name, name)
        folder.mkdir(exist_ok=True)
        return folder

    @cached_property
    def _scratch(self) -> TemporaryDirectory[str]:
        """Made on first use, so each visitor's copy of an unused library gets its own."""
        return TemporaryDirectory(prefix="subtext-")
