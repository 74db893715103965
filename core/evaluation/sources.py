"""Where a run's rows come from: a user's file or a split of a corpus."""

import hashlib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from core.data import corpora, teaching
from core.data.rows import Dialogue, Record, Sentence
from core.data.tables import BadRow, Row, read_rows
from core.errors import InputError
from core.evaluation.settings import Kind, RunSettings

SPLITS = ("dev", "test")


class CorpusPart(Record):
    corpus: str
    split: str = "test"
    limit: int | None = None


class Source(NamedTuple):
    name: str
    rows: Callable[[], Iterable[Row]]
    """Called once to count and once to read, so that the rows are never all in memory."""
    settings: RunSettings
    file: Path | None = None
    part: CorpusPart | None = None


class Survey(NamedTuple):
    size: int
    kinds: tuple[Kind, ...]
    digest: str


def file_source(file: str | Path, own_labels: tuple[str, ...] = (), /, **options: object) -> Source:
    """The arguments after `file` are those of `RunSettings.of`."""
    path, settings = Path(file), RunSettings.of(own_labels, **options)
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. Save the rows in a file, and name that.")
    return Source(path.stem, partial(read_rows, path, settings.emotions), settings, file=path)


def corpus_source(
    corpus: str, split: str = "test", limit: int | None = None, **options: object
) -> Source:
    """A corpus is read by its own conventions."""
    if "conventions" in options:
        raise InputError("A corpus is read by its own conventions. Leave that setting out.")
    conventions = corpus if corpus in corpora.DIALOGUE_CORPORA else "everyday"
    settings = RunSettings.of(conventions=conventions, **options)
    part = CorpusPart(corpus=corpus, split=split, limit=limit)
    rows = corpus_rows(part)
    return Source(f"{corpus}-{split}", rows.copy, settings, part=part)


def corpus_rows(part: CorpusPart) -> list[Row]:
    """A limit draws a fixed sample, since corpora are sorted by domain. Rows keep their numbers."""
    if part.corpus not in CORPORA:
        raise InputError(f"There is no corpus {part.corpus}. Use: {', '.join(CORPORA)}.")
    if part.split not in SPLITS:
        raise InputError(f"There is no split {part.split}. Use: {', '.join(SPLITS)}.")
    if part.limit is not None and part.limit < 1:
        raise InputError("The limit must be at least 1.")
    rows = [Row(*numbered) for numbered in enumerate(CORPORA[part.corpus](part.split), start=1)]
    sample = sorted(rows, key=lambda row: corpora.share_of(str(row.item.id)))[: part.limit]
    return sorted(sample, key=lambda row: row.number)


def survey(rows: Iterable[Row]) -> Survey:
    """The digest is of the rows as read, so saving a workbook again does not change it."""
    count, digest = 0, hashlib.sha256()
    kinds: set[Kind] = set()
    for _, item in rows:
        count += 1
        digest.update(item.model_dump_json(exclude_defaults=True).encode())
        if not isinstance(item, BadRow):
            kinds.add("sentence" if isinstance(item, Sentence) else "dialogue")
    return Survey(count, tuple(sorted(kinds)), digest.hexdigest())


def _semeval(domains: Iterable[str], split: str) -> list[Sentence]:
    return [
        row.model_copy(update={"columns": row.columns | {"domain": domain}})
        for domain in domains
        for row in corpora.semeval(domain, split)
    ]


def _everyday_sentences(split: str) -> list[Sentence]:
    """Without the written steps, which would stand in for the model's."""
    return [
        row.model_copy(
            update={"aspect": None, "opinion": None, "columns": {"domain": row.columns["domain"]}}
        )
        for row in teaching.sentences(split)
    ]


def _everyday_dialogues(split: str) -> list[Dialogue]:
    """Without the written topics, which would stand in for the model's."""
    return [
        row.model_copy(
            update={"turns": tuple(turn.model_copy(update={"topic": None}) for turn in row.turns)}
        )
        for row in teaching.dialogues(split)
    ]


CORPORA: dict[str, Callable[[str], Iterable[Sentence | Dialogue]]] = {
    "everyday-sentences": _everyday_sentences,
    "everyday-dialogues": _everyday_dialogues,
    **{domain: partial(_semeval, [domain]) for domain in corpora.SEMEVAL},
    "semeval14": partial(_semeval, corpora.SEMEVAL),
    **corpora.DIALOGUE_CORPORA,
}
