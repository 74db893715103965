"""The runs that there are to open: those that ship with Subtext, then the user's own."""

from pathlib import Path
from typing import NamedTuple

from core.evaluation import shipping
from core.evaluation.record import RunFiles, RunRecord, runs_folder


class Listing(NamedTuple):
    path: Path
    """For `Run.open`."""
    record: RunRecord
    shipped: bool

    @property
    def title(self) -> str:
        rows, off = self.record.rows, self.record.settings.off
        total = "1 row" if rows.total == 1 else f"{rows.total:,} rows"
        size = total if rows.finished else f"{rows.done:,} of {total}"
        name = f"{self.record.name}, shipped" if self.shipped else self.path.stem
        return ", ".join([name, size, *(f"no {step}" for step in off)])


def list_runs(folder: Path | None = None) -> list[Listing]:
    """Shipped runs that need no corpus come first. Saved runs come last, the newest first."""
    shipped = [
        Listing(path, shipping.packed_record(path), shipped=True)
        for path in shipping.SHIPPED.glob(f"*{shipping.SUFFIX}")
    ]
    saved = [
        Listing(path, record, shipped=False)
        for path in (folder or runs_folder()).glob("*.jsonl")
        if (record := RunFiles.at(path).read_record())
    ]
    shipped.sort(key=lambda run: (not run.record.name.startswith("everyday"), run.title))
    saved.sort(key=lambda run: (-run.path.stat().st_mtime, run.title))
    return shipped + saved
