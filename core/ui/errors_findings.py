"""An open run as the visitor has narrowed it. Each change gives a new whole, or raises."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from core.evaluation.notes import read_notes
from core.evaluation.verdicts import FACETS
from core.ui.errors_overview import Overview
from core.ui.errors_query import Query

if TYPE_CHECKING:
    from core.evaluation.comparison import Comparison
    from core.evaluation.run import Run

_PAGE_ROWS = 20


@dataclass(frozen=True)
class Findings:
    run: Run
    slices: list[dict[str, Any]]
    overview: Overview
    query: Query
    rows: Run
    page: int = 0
    baseline: str = ""
    """The name of the run that `comparison` starts from."""
    comparison: Comparison | None = None

    @classmethod
    def of(cls, run: Run) -> Self:
        """Starts on the errors, if there are any."""
        query = Query(only_errors=len(run.filter(correct=False)) > 0)
        slices = run.slices().to_dict("records")
        return cls(run, slices, Overview.of(run), query, query.rows_of(run, None))

    def refined(self, **changes: object) -> Self:
        query, overview = Query.checked(**dict(self.query) | changes), self.overview
        if (query.facet, query.value) != (self.query.facet, self.query.value):
            overview = Overview.of(query.slice_of(self.run))
        rows = query.rows_of(self.run, self.comparison)
        return replace(self, query=query, overview=overview, rows=rows, page=0)

    def compared(self, name: str, baseline: Run | None) -> Self:
        comparison = None if baseline is None else baseline.compare(self.run)
        return replace(self, baseline=name, comparison=comparison).refined(change="")

    def turned_to(self, page: int) -> Self:
        return replace(self, page=max(min(page, (len(self.rows) - 1) // _PAGE_ROWS), 0))

    @property
    def span(self) -> range:
        """The places of this page's rows."""
        return range(len(self.rows))[self.page * _PAGE_ROWS :][:_PAGE_ROWS]

    @property
    def page_rows(self) -> dict[str, dict[str, Any]]:
        """By key. A missing value is None."""
        rows = self.rows.frame.iloc[self.span]
        before = pd.Series(dtype="str")
        if self.comparison:
            before = pd.concat([self.comparison.fixed, self.comparison.broke])["label_before"]
        rows = rows.assign(label_before=before.reindex(rows.index))
        return rows.astype(object).where(rows.notna(), None).to_dict("index")

    @property
    def own_columns(self) -> list[str]:
        return [facet for facet in self.run.facets if facet not in FACETS]

    @property
    def tags(self) -> list[str]:
        """With the one asked for, so that its filter can be lifted after its last use is gone."""
        saved = {tag for note in read_notes(self.run.notes_path).values() for tag in note.tags}
        return sorted((saved | {self.query.tag}) - {""})
