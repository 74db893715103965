"""A saved run, or a filtered view of one. Nothing here loads a model."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Self

import pandas as pd

from core.data.saving import writing
from core.emotion.trace import DialogueTrace
from core.errors import InputError
from core.evaluation import comparison, export, scores, shipping, verdicts
from core.evaluation.blame import Blame
from core.evaluation.notes import Note, read_notes, save_note
from core.evaluation.record import Line, RunFiles, RunRecord, read_line, read_lines
from core.sentiment.trace import SentenceTrace


@dataclass(frozen=True, eq=False)
class Run:
    """Every table is of the verdicts in this view. Scores count those with a gold label."""

    path: Path
    notes_path: Path = field(repr=False)
    record: RunRecord = field(repr=False)
    facets: tuple[str, ...] = field(repr=False)
    """The columns of `frame` that `slices` groups by."""
    bad_rows: pd.DataFrame = field(repr=False)
    blames: Mapping[str, Blame] = field(repr=False)
    _verdicts: pd.DataFrame = field(repr=False)

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """An unfinished run opens with the rows it has. A packed one needs its corpus."""
        is_packed = str(path).endswith(shipping.SUFFIX)
        files = RunFiles.at(shipping.unpack(Path(path)) if is_packed else Path(path))
        record = files.require_record()
        table = verdicts.tabulate(read_lines(files.lines, record.rows), record.settings.emotions)
        found = read_lines(files.blame, record.blame) if files.blame.exists() else ()
        blames = {line["key"]: Blame.model_validate(line) for _, line in found}
        suspects = [key for key, blame in blames.items() if blame.possible_label_error]
        frame = table.verdicts.assign(
            blame=pd.Series({key: blame.step for key, blame in blames.items()}, dtype="str"),
            possible_label_error=table.verdicts.index.isin(suspects),
        )
        facets = (*verdicts.FACETS, *table.own_columns)
        return cls(files.lines, files.notes, record, facets, table.bad_rows, blames, frame)

    def __len__(self) -> int:
        return len(self._verdicts)

    @property
    def frame(self) -> pd.DataFrame:
        """One row per verdict, indexed by key, with the tags and notes as they are now."""
        saved, blank = read_notes(self.notes_path), Note()
        notes = [saved.get(key, blank) for key in self._verdicts.index.tolist()]
        return self._verdicts.drop(columns="offset").assign(
            tags=pd.Series([note.tags for note in notes], self._verdicts.index, object),
            note=pd.Series([note.text for note in notes], self._verdicts.index, "str"),
        )

    def filter(
        self,
        where: Mapping[str, object] | None = None,
        *,
        search: str = "",
        tag: str | None = None,
        min_confidence: float = 0,
        keys: Iterable[str] | None = None,
        **equal: object,
    ) -> Self:
        """The verdicts that meet every condition. `where` and `equal` give columns' values."""
        frame = self.frame
        keep = frame["confidence"] >= min_confidence
        for name, value in {**(where or {}), **equal}.items():
            keep &= _column(frame, name).isin([value])
        if search.strip():
            keep &= _mentions(frame[[*verdicts.TEXTS, "note"]], search.strip())
        if tag is not None:
            keep &= frame["tags"].map(lambda tags: tag in tags).astype(bool)
        if keys is not None:
            keep &= frame.index.isin(list(keys))
        return replace(self, _verdicts=self._verdicts[keep])

    def sort(self, by: str = "confidence", *, descending: bool = True) -> Self:
        order = _column(self.frame, by).sort_values(ascending=not descending, kind="stable")
        return replace(self, _verdicts=self._verdicts.loc[order.index])

    def trace(self, key: str) -> SentenceTrace | DialogueTrace:
        """A turn's key gives its whole dialogue."""
        line = read_line(self.path, self._verdict(key)["offset"])
        return (DialogueTrace if "turns" in line else SentenceTrace).model_validate(line)

    def scores(self) -> pd.DataFrame:
        return scores.headline(self._scored, 1, self.record)

    def per_class(self) -> pd.DataFrame:
        return scores.per_class(self._scored, self.record.labels)

    def confusion(self) -> pd.DataFrame:
        return scores.confusion(self._scored, self.record.labels)

    def calibration(self) -> pd.DataFrame:
        return scores.calibration(self._scored)

    def slices(self) -> pd.DataFrame:
        return scores.slices(self._scored, self.facets)

    def errors_by_step(self) -> pd.Series:
        return self._verdicts["blame"].value_counts()

    def compare(self, after: Run) -> comparison.Comparison:
        """What `after` fixed and broke."""
        return comparison.compare(self._scored, after._scored.drop(columns="offset"))

    def annotate(
        self, key: str, *, tags: Iterable[str] | None = None, note: str | None = None
    ) -> None:
        """What is given replaces what was saved; what is left out stays."""
        self._verdict(key)
        changes: dict[str, object] = {} if note is None else {"text": note}
        if tags is not None:
            names = map(str.strip, tags.split(",") if isinstance(tags, str) else tags)
            changes["tags"] = tuple(dict.fromkeys(filter(None, names)))
        save_note(self.notes_path, key, **changes)

    def export(self, path: str | Path) -> Path:
        """The suffix, .csv or .jsonl, chooses the format."""
        path, frame = Path(path), self.frame
        if path.suffix.lower() not in (".csv", ".jsonl"):
            raise InputError(f"Cannot export to {path.name}. End the name with .csv or .jsonl.")
        if RunFiles.at(path.resolve()).record.exists():
            raise InputError(f"{path} holds a run. Export to another file.")
        with writing(path):
            if path.suffix.lower() == ".csv":
                export.write_csv(path, frame, self._lines(frame))
            else:
                export.write_jsonl(path, self._lines(frame))
        return path

    @property
    def _scored(self) -> pd.DataFrame:
        return self._verdicts[self._verdicts["gold"].notna()]

    def _verdict(self, key: str) -> pd.Series:
        if key not in self._verdicts.index:
            raise InputError(f"There is no verdict {key} here. Take a key from the frame's index.")
        return self._verdicts.loc[key]

    def _lines(self, frame: pd.DataFrame) -> Iterator[Line]:
        # The turns of a dialogue share a line.
        line_at = lru_cache(maxsize=1)(partial(read_line, self.path))
        rows = frame[["turn", "tags", "note"]].assign(offset=self._verdicts["offset"])
        for key, turn, tags, note, offset in rows.itertuples():
            line = export.verdict_line(line_at(offset), None if pd.isna(turn) else int(turn))
            yield {"key": key} | line | {"blame": self.blames.get(key), "tags": tags, "note": note}


def _column(frame: pd.DataFrame, name: str) -> pd.Series:
    if name not in frame:
        raise InputError(f"There is no column {name}. Use: {', '.join(frame.columns)}.")
    return frame[name]


def _mentions(texts: pd.DataFrame, phrase: str) -> pd.Series:
    found = {name: texts[name].str.contains(phrase, case=False, regex=False) for name in texts}
    return pd.DataFrame(found).any(axis="columns")
