"""A run from start to finish: the rows, then blame for the errors."""

import hashlib
import logging
import os
import re
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from core.errors import InputError
from core.evaluation import blame, chunks, journal
from core.evaluation.record import Checkpoint, Line, RunFiles, RunRecord, read_lines, runs_folder
from core.evaluation.sources import Source, survey
lazy from core.api import Subtext
lazy from core.evaluation.run import Run

log = logging.getLogger(__name__)

Stage = Literal["rows", "blame"]


class Progress(NamedTuple):
    stage: Stage
    done: int
    total: int
    seconds_left: float | None
    """For this stage. None until a chunk has been timed."""


class Job:
    """Checks the input and names the models. Nothing is written until `steps` is iterated.

    Without `out`, the file is named after all that shapes the run, so the same run resumes.
    It then lies in `folder`, which is the runs folder by default.
    """

    def __init__(
        self,
        subtext: Subtext,
        source: Source,
        out: str | Path | None = None,
        *,
        folder: Path | None = None,
        overwrite: bool = False,
        blame: bool = True,
    ) -> None:
        self._subtext, self._source = subtext, source
        self._overwrite, self._wants_blame = overwrite, blame
        self._record = _fresh_record(subtext, source)
        self.out = Path(out) if out else (folder or runs_folder()) / _default_name(self._record)
        self._files = RunFiles.at(self.out)
        if source.file and any(f.exists() and f.samefile(source.file) for f in self._files):
            raise InputError(f"The run would overwrite its input, {source.file}. Change --out.")

    def steps(self) -> Generator[Progress]:
        """Yields after each chunk is safe on disk. Closing it cancels the run, resumably."""
        with journal.sole_writer(self._files):
            self._record = journal.begin(self._files, self._record, self._overwrite)
            if self._record.rows.finished:
                log.info("%s already holds these rows. --overwrite reads them again.", self.out)
            yield from self._write("rows", self._record.rows, self._read_rows())
            if self._wants_blame and (total := self._count_wrong()):
                start = self._record.blame or Checkpoint(total=total)
                yield from self._write("blame", start, self._find_blame(start.done))

    def finish(self, on_progress: Callable[[Progress], object] | None = None) -> Run:
        with closing(self.steps()) as steps:
            for progress in steps:
                if on_progress:
                    on_progress(progress)
        return Run.open(self.out)

    def _read_rows(self) -> Iterator[tuple[int, list[Line]]]:
        rows = islice(self._source.rows(), self._record.rows.done, None)
        for chunk in chunks.chunked(rows, chunks.row_weight):
            yield len(chunk), chunks.read_chunk(self._subtext, chunk, self._source.settings)

    def _find_blame(self, done: int) -> Iterator[tuple[int, list[Line]]]:
        for chunk in chunks.chunked(islice(self._wrong_lines(), done, None), blame.line_weight):
            yield len(chunk), blame.find(self._subtext, chunk, self._source.settings)

    def _count_wrong(self) -> int:
        return sum(1 for _ in self._wrong_lines())

    def _wrong_lines(self) -> Iterator[Line]:
        return (line for _, line in read_lines(self.out, self._record.rows) if blame.errs(line))

    def _write(
        self, stage: Stage, start: Checkpoint, work: Iterable[tuple[int, list[Line]]]
    ) -> Iterator[Progress]:
        path = self._files.lines if stage == "rows" else self._files.blame
        checkpoint, began = start, time.monotonic()
        yield Progress(stage, start.done, start.total, None)
        for count, lines in work:
            checkpoint = journal.append(path, checkpoint, lines, count)
            self._record = self._record.model_copy(update={stage: checkpoint})
            self._files.write_record(self._record)
            pace = (time.monotonic() - began) / (checkpoint.done - start.done)
            left = pace * (start.total - checkpoint.done)
            yield Progress(stage, checkpoint.done, start.total, left)


def _fresh_record(subtext: Subtext, source: Source) -> RunRecord:
    found = survey(source.rows())
    source.settings.check_fit(found.kinds)
    models: dict[str, str] = {}
    if "sentence" in found.kinds:
        models |= subtext.sentiment.models
    if "dialogue" in found.kinds:
        subtext.emotion.conventions(source.settings.dialogue)
        models |= subtext.emotion.models
    return RunRecord(
        name=source.name,
        part=source.part,
        input_hash=found.digest,
        kinds=found.kinds,
        settings=source.settings,
        models=models,
        precision=os.environ.get("SUBTEXT_PRECISION") or None,
        rows=Checkpoint(total=found.size),
    )


def _default_name(record: RunRecord) -> str:
    digest = hashlib.sha256(record.model_dump_json().encode()).hexdigest()[:8]
    stem = re.sub(r"[^\w-]+", "_", record.name)[:60]
    return f"{stem}-{digest}.jsonl"
