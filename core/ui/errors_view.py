"""One visitor's Errors tab: what it holds, and what each control does to it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from core.api import Subtext
from core.emotion.trace import DialogueTrace
from core.errors import InputError
from core.evaluation.catalogue import Listing
from core.sentiment.trace import SentenceTrace
from core.ui.errors_findings import Findings
from core.ui.errors_library import Library
from core.ui.errors_upload import Upload
from core.ui.view import View, Work

_NOTE_CHARACTERS = 5000


@dataclass(kw_only=True)
class ErrorsView(View):
    template = "errors.html"

    subtext: Subtext
    library: Library
    listings: dict[str, Listing] | None = None
    """None until the tab is first selected."""
    picked: str = ""
    findings: Findings | None = None
    listed_facet: str = ""
    last_opened: str = ""
    upload: Upload | None = None

    def arrive(self) -> None:
        """A run that would not open is tried again, since its corpus may have been fetched."""
        self.listings = self.library.listings()
        if self.listings and not self.findings:
            self.pick(self.picked if self.picked in self.listings else next(iter(self.listings)))

    def pick(self, name: str) -> None:
        self.listings = self.library.listings()
        self.picked, self.findings, self.listed_facet, self.last_opened = name, None, "", ""
        self.findings = Findings.of(self.library.open(name))

    def compare(self, name: str) -> None:
        self.findings = self._open.compared(name, self.library.open(name) if name else None)

    def refine(self, **changes: object) -> None:
        self.findings = self._open.refined(**changes)

    def pick_step(self, index: int) -> None:
        step = dict(enumerate(self._open.overview.errors_by_step)).get(index, "")
        self.refine(blame="" if step == self._open.query.blame else step)

    def list_slices(self, facet: str) -> None:
        self.listed_facet = facet

    def turn_to(self, page: int) -> None:
        self.findings = self._open.turned_to(page)

    def annotate(self, key: str, tags: str, note: str) -> None:
        if len(tags) + len(note) > _NOTE_CHARACTERS:
            raise InputError(f"A row's tags and note hold up to {_NOTE_CHARACTERS:,} characters.")
        self._open.run.annotate(key, tags=tags, note=note.strip())

    def trace(self, key: str) -> tuple[SentenceTrace | DialogueTrace, int]:
        """With the index of the row's turn, if it is a dialogue's."""
        trace = self._open.run.trace(key)
        self.last_opened = key
        turn = self._open.run.frame.at[key, "turn"] if isinstance(trace, DialogueTrace) else 1
        return trace, int(turn) - 1

    def export(self, suffix: str) -> str:
        """Every page of the rows. Empty if there are none."""
        if not (self.findings and len(self.findings.rows)):
            return ""
        with TemporaryDirectory() as folder:
            return self.findings.rows.export(Path(folder, f"rows{suffix}")).read_bytes().decode()

    def take(self, path: str) -> None:
        """The upload leaves Gradio's cache whatever happens, so that no one can ask for it."""
        try:
            self._require_idle()
            self.upload = Upload(self.library.take(Path(path)))
        finally:
            Path(path).unlink(missing_ok=True)

    def switch(self, step: str, on: bool) -> None:
        held = self._idle_upload
        off = held.off - {step} if on else held.off | {step}
        self.upload = Upload(held.file, off, held.conventions)

    def set_conventions(self, conventions: str) -> None:
        held = self._idle_upload
        self.upload = Upload(held.file, held.off, conventions)

    def discard(self) -> None:
        self._idle_upload.file.unlink(missing_ok=True)
        self.upload = None

    def start(self) -> Work:
        return self._run(self._idle_upload)

    def cancel(self) -> None:
        if self.upload and self.busy:
            self.upload.is_cancelled = True

    def _run(self, upload: Upload) -> Work:
        yield from upload.run(self.subtext, self.library.folder)
        self.pick(upload.run_name)
        if upload.off:
            self._compare_with_whole()

    def _compare_with_whole(self) -> None:
        """A step is switched off to see what it was worth."""
        for name, listing in self.library.listings().items():
            record = listing.record
            if record.input_hash == self._open.run.record.input_hash and not record.settings.off:
                # Without gold labels there is nothing to compare.
                with suppress(InputError):
                    self.compare(name)
                return

    def _require_idle(self) -> None:
        if self.busy:
            raise InputError("A run is going. Cancel it, or wait for it to finish.")

    @property
    def _idle_upload(self) -> Upload:
        self._require_idle()
        if not self.upload:
            raise InputError("Upload a file first.")
        return self.upload

    @property
    def _open(self) -> Findings:
        if not self.findings:
            raise InputError("Pick a run first.")
        return self.findings
