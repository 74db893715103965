"""What the two reading tabs have in common: one visitor's state, changed by actions."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import ClassVar, Self

from core.errors import SubtextError
from core.ui import markup

Work = Iterator[None]
"""Changes the view, and yields whenever there is something new to show."""

STEPS = 4


@dataclass
class View:
    template: ClassVar[str]

    error: str = ""
    busy: bool = False
    presenting: bool = False
    revealed: int = 0
    _job: int = 0

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """Gradio copies the first view for each visitor. All copies share its pipeline."""
        return replace(self, **{n: copy(v) for n, v in vars(self).items() if n != "pipeline"})

    def shows(self, step: int) -> bool:
        return not self.presenting or step <= self.revealed

    @property
    def shows_verdict(self) -> bool:
        return self.shows(STEPS)

    def present(self) -> None:
        self.presenting, self.revealed = not self.presenting, 0

    def reveal(self) -> None:
        self.revealed = min(self.revealed + 1, STEPS)

    def html(self) -> str:
        return markup.render(self.template, view=self)

    def show(self, action: Callable[[], Work | None]) -> Iterator[str]:
        """The page after an action and after each step of its work. Newer work ends older."""
        self.error, job = "", None
        try:
            if (work := action()) is not None:
                job = self._job = self._job + 1
                self.busy = True
                for _ in work:
                    yield self.html()
        except SubtextError as error:
            self.error = str(error)
        finally:
            if job == self._job:
                self.busy = False
        yield self.html()

    def stop(self) -> None:
        self._job += 1
        self.busy, self.error = False, ""

    def while_wanted[Result](self, results: Iterable[Result]) -> Iterator[Result]:
        """Drops what arrives after the visitor has asked for something else."""
        job = self._job
        return takewhile(lambda _: job == self._job, results)
