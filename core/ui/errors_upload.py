"""A visitor's file on its way to becoming a run."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from core.api import Subtext
from core.evaluation.running import Job, Progress
from core.evaluation.settings import STEPS
from core.models.shelf import Shelf


@dataclass
class Upload:
    steps = STEPS

    file: Path
    off: frozenset[str] = frozenset()
    conventions: str | None = None
    """By default the checkpoint's, which its menu lists first."""
    progress: Progress | None = None
    is_cancelled: bool = False
    run_name: str = ""

    @property
    def is_finished(self) -> bool:
        last = self.progress
        return last is not None and last.done >= last.total and not self.is_cancelled

    @property
    def time_left(self) -> str:
        if self.progress is None or (seconds := self.progress.seconds_left) is None:
            return "working out the time left"
        if seconds < 90:
            return f"about {max(seconds, 1):.0f} s left"
        hours, minutes = divmod(round(seconds / 60), 60)
        return f"about {hours} h {minutes} min left" if hours else f"about {minutes} min left"

    def run(self, subtext: Subtext, folder: Path) -> Iterator[None]:
        """Yields at once and after each chunk. The same file and settings resume their run."""
        self.progress, self.is_cancelled = None, False
        yield
        source = subtext.source(self.file, off=set(self.off), conventions=self.conventions)
        job = Job(subtext, source, folder=folder)
        self.run_name = job.out.name
        with closing(job.steps()) as steps:
            for progress in iter(Shelf.lock.giving_way()(lambda: next(steps, None)), None):
                self.progress = progress
                if self.is_cancelled:
                    return
                yield
        # Cancelled too late to stop anything.
        self.is_cancelled = False
