"""A run on a corpus, packed as ids and outputs only, and made whole again beside the corpus.

A packed file is xz-compressed JSONL: the run's record, then a line for each row.
"""

import hashlib
import lzma
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import IO, cast

from filelock import FileLock
from pydantic_core import from_json

from core.data.corpora import DIALOGUE_CORPORA
from core.data.rows import Dialogue, Sentence
from core.data.saving import write_whole, writing
from core.emotion.banks import STARTER
from core.errors import InputError
from core.evaluation import journal, masking
from core.evaluation.record import (
    Checkpoint,
    Line,
    RunFiles,
    RunRecord,
    encode,
    read_lines,
    reading,
    runs_folder,
)
from core.evaluation.sources import corpus_rows, survey
from core.paths import ASSETS

SHIPPED = ASSETS / "runs"
SUFFIX = ".jsonl.xz"


class _Corpus:
    """The rows that a run read, and the train split that it retrieved from, if it did."""

    def __init__(self, record: RunRecord) -> None:
        if record.part is None:
            raise InputError("Only a run of `subtext evaluate` can be packed.")
        rows = corpus_rows(record.part)
        if survey(rows).digest != record.input_hash:
            raise InputError(
                f"{record.name} has changed since this run was made. Evaluate it anew."
            )
        self.items = cast(dict[int, Sentence | Dialogue], dict(rows))
        bank = record.models.get("bank", STARTER).partition("@")[0]
        if bank not in (STARTER, *DIALOGUE_CORPORA):
            raise InputError(f"A run that retrieved from your own file, {bank}, cannot be packed.")
        train = [] if bank == STARTER else DIALOGUE_CORPORA[bank]("train")
        self._bank = {row.id: [turn.text for turn in row.turns] for row in train}

    def example_places(self, lines: Sequence[Line]) -> list[tuple[str, int]]:
        """The dialogue and turn of each example that came from the train split."""
        places = (
            (example["dialogue"], self._bank[example["dialogue"]].index(example["text"]))
            for line in lines
            for turn in line.get("turns", ())
            for example in (turn["retrieved"], *turn["runners_up"])
            if example and self._bank
        )
        return list(dict.fromkeys(places))

    def pieces(self, row: int, places: Sequence[tuple[str, int]]) -> list[str]:
        examples = [self._bank[dialogue][turn] for dialogue, turn in places]
        return masking.corpus_pieces(self.items[row], examples)


def pack(run: Path, folder: Path = SHIPPED) -> Path:
    """Named after the corpus, the split and any steps that were off. Notes are left behind."""
    files = RunFiles.at(run)
    record = files.require_record()
    if not (record.rows.finished and (record.blame is None or record.blame.finished)):
        raise InputError(f"{run} is unfinished. Run the command that began it again.")
    content = b"".join(map(encode, [dict(record), *_packed_rows(files, record)]))
    path = folder / ("-no-".join([record.name, *record.settings.off]) + SUFFIX)
    write_whole(path, lzma.compress(content))
    return path


def unpack(path: Path) -> Path:
    """The path of the whole run, which is rebuilt once and then keeps its notes like any other."""
    with reading(path):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
    name = f"{path.name.removesuffix(SUFFIX)}-{digest}.jsonl"
    files = RunFiles.at(runs_folder() / "shipped" / name)
    with writing(files.lines):
        files.lines.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(files.lock):
            if not (files.read_record() and files.lines.exists()):
                _rebuild(path, files)
    return files.lines


def packed_record(path: Path) -> RunRecord:
    with _opened(path) as file:
        return RunRecord.model_validate_json(file.readline())


def _packed_rows(files: RunFiles, record: RunRecord) -> Iterator[Line]:
    corpus = _Corpus(record)
    blames = defaultdict(list)
    for _, blame in read_lines(files.blame, record.blame):
        blames[blame["row"]].append(blame)
    every_line = (line for _, line in read_lines(files.lines, record.rows))
    for row, own in groupby(every_line, key=lambda line: line["row"]):
        lines = [masking.with_annotations(line, None) for line in own]
        places = corpus.example_places(lines)
        pieces = corpus.pieces(row, places)
        yield {
            "row": row,
            "id": corpus.items[row].id,
            "examples": places,
            "lines": masking.mask(lines, pieces),
            "blames": masking.mask(blames[row], pieces),
        }


def _rebuild(path: Path, files: RunFiles) -> None:
    record = packed_record(path)
    corpus = _Corpus(record)
    with _opened(path) as file:
        _, *rows = map(from_json, file)
    lines, blames = [], []
    for packed in rows:
        item, pieces = corpus.items[packed["row"]], corpus.pieces(packed["row"], packed["examples"])
        lines += [
            masking.with_annotations(n, item) for n in masking.unmask(packed["lines"], pieces)
        ]
        blames += masking.unmask(packed["blames"], pieces)
    written = {
        "rows": _write_all(files.lines, lines, record.rows.total),
        "blame": record.blame and _write_all(files.blame, blames, record.blame.total),
    }
    files.write_record(record.model_copy(update=written))


def _write_all(path: Path, lines: Sequence[Line], total: int) -> Checkpoint:
    return journal.append(path, Checkpoint(total=total), lines, total)


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with reading(path), lzma.open(path) as file:
            yield file
    except (lzma.LZMAError, EOFError) as error:
        raise InputError(f"{path} is not a packed run, or is damaged.") from error
