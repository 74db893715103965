"""Which of a run's verdicts the visitor has asked to see."""

from typing import TYPE_CHECKING, Literal

from core.data.rows import Record

if TYPE_CHECKING:
    from core.evaluation.comparison import Comparison
    from core.evaluation.run import Run


class Query(Record):
    """An empty value asks for nothing. The slice narrows the scores too; the rest, only rows."""

    facet: str = ""
    value: str = ""
    gold: str = ""
    label: str = ""
    blame: str = ""
    change: Literal["", "fixed", "broke"] = ""
    tag: str = ""
    search: str = ""
    min_confidence: float = 0
    only_errors: bool = False
    only_suspects: bool = False
    order: Literal["surest", "least sure", "file"] = "surest"

    def slice_of(self, run: Run) -> Run:
        return run.filter({self.facet: self.value}) if self.facet else run

    def rows_of(self, run: Run, comparison: Comparison | None) -> Run:
        named = {"gold": self.gold, "label": self.label, "blame": self.blame}
        where: dict[str, object] = {column: value for column, value in named.items() if value}
        if self.only_errors:
            where["correct"] = False
        if self.only_suspects:
            where["possible_label_error"] = True
        rows = self.slice_of(run).filter(
            where,
            search=self.search,
            tag=self.tag or None,
            min_confidence=self.min_confidence,
            keys=getattr(comparison, self.change).index if comparison and self.change else None,
        )
        return rows if self.order == "file" else rows.sort(descending=self.order == "surest")
