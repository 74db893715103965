"""`subtext batch`, `subtext evaluate` and `subtext pack`."""

import logging
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option
lazy from tqdm import tqdm

from core.commands import settings
from core.commands.models import with_models
lazy from core.api import Subtext
lazy from core.evaluation import report, shipping
lazy from core.evaluation.running import Job, Progress
lazy from core.evaluation.sources import corpus_source

log = logging.getLogger(__name__)

_INTERRUPTED = 130

Blame = Annotated[bool, Option(help="Find the step behind each error, once the rows are read.")]
AsJson = Annotated[bool, Option("--json", help="Print the scores as one JSON object.")]


@with_models
def batch(
    subtext: "Subtext",
    file: Annotated[Path, Argument(help="CSV, TSV, XLSX, JSONL or SemEval XML.")],
    out: Annotated[Path, Option(help="The JSONL file to write: a line per row.")],
    overwrite: settings.Overwrite = False,
    blame: Blame = True,
    as_json: AsJson = False,
    samples: settings.Samples = 5,
    conventions: settings.Conventions = None,
    window: settings.Window = None,
    top_k: settings.TopK = 1,
    off: settings.Off = None,
    seed: settings.Seed = 0,
) -> None:
    """Reads every row of a file. Run the same command again to go on after an interruption."""
    source = subtext.source(
        file,
        samples=samples,
        conventions=conventions,
        window=window,
        top_k=top_k,
        off=off or (),
        seed=seed,
    )
    _finish(Job(subtext, source, out, overwrite=overwrite, blame=blame), as_json)


@with_models
def evaluate(
    subtext: "Subtext",
    corpus: Annotated[
        str,
        Argument(
            help="everyday-sentences, everyday-dialogues, restaurant, laptop, semeval14 (both), "
            "meld, emorynlp or dailydialog."
        ),
    ],
    split: Annotated[str, Option(help="dev to choose, test to report.")] = "test",
    limit: Annotated[
        int | None, Option(help="A fixed sample of this many sentences or dialogues.")
    ] = None,
    out: Annotated[
        Path | None, Option(help="Where to save the run.  [default: where the app lists it]")
    ] = None,
    overwrite: settings.Overwrite = False,
    blame: Blame = True,
    as_json: AsJson = False,
    samples: settings.Samples = 5,
    window: settings.Window = None,
    top_k: settings.TopK = 1,
    off: settings.Off = None,
    seed: settings.Seed = 0,
) -> None:
    """Scores a corpus and saves the run."""
    source = corpus_source(
        corpus, split, limit, samples=samples, window=window, top_k=top_k, off=off or (), seed=seed
    )
    _finish(Job(subtext, source, out, overwrite=overwrite, blame=blame), as_json)


def pack(
    run: Annotated[Path, Argument(help="A finished run of `subtext evaluate`.")],
    folder: Annotated[
        Path | None, Option(help="Where to write it.  [default: assets/runs]")
    ] = None,
) -> None:
    """Packs a run for shipping: ids and outputs, without the corpus's text."""
    print(shipping.pack(run, folder or shipping.SHIPPED))


def _finish(job: "Job", as_json: bool) -> None:
    try:
        _show_progress(job)
    except KeyboardInterrupt:
        log.info("Stopped. Run the same command again, without --overwrite, to go on.")
        raise Exit(_INTERRUPTED) from None
    _report(job.out, as_json)


def _show_progress(job: "Job") -> None:
    with closing(job.steps()) as steps:
        for _, stage in groupby(steps, key=lambda progress: progress.stage):
            _show_stage(stage)


def _show_stage(updates: Iterator["Progress"]) -> None:
    stage, done, total, _ = next(updates)
    with tqdm(desc=stage, total=total, initial=done, unit="row", smoothing=0, mininterval=1) as bar:
        for progress in updates:
            bar.update(progress.done - bar.n)


def _report(path: Path, as_json: bool) -> None:
    summary = report.summarise(path)
    log.info("Saved %s rows in %s.", f"{summary.record.rows.done:,}", path)
    if summary.bad_rows:
        log.info("%s could not be read, and are not scored: see `error`.", f"{summary.bad_rows:,}")
    if text := report.as_json(summary) if as_json else report.as_text(summary):
        print(text)
