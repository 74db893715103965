"""One visitor's Sentence tab: what it holds, and what each control does to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from core.data.rows import POLARITIES, Sentence
from core.errors import InputError, SubtextError
from core.sentiment import edits, verbalizer
from core.sentiment.influence import Influence, leave_each_out
from core.sentiment.options import SentenceOptions, SentenceStep
from core.sentiment.pipeline import SentimentPipeline, as_draft
from core.sentiment.trace import SentenceDraft, SentenceTrace
from core.ui.view import View, Work


@dataclass(kw_only=True)
class SentenceView(View):
    template = "sentence.html"

    pipeline: SentimentPipeline
    options: SentenceOptions = field(default_factory=SentenceOptions)
    drafts: list[SentenceDraft] = field(default_factory=list)
    selected: int = 0
    originals: dict[int, SentenceTrace] = field(default_factory=dict)
    """By target, the trace as it was before the first edit."""
    influences: dict[int, list[Influence]] = field(default_factory=dict)

    @property
    def traces(self) -> list[SentenceTrace]:
        return [draft for draft in self.drafts if isinstance(draft, SentenceTrace)]

    @property
    def label_words(self) -> verbalizer.LabelWords:
        return self.options.label_words or self.pipeline.default_words

    def read(self, text: str, target: str, samples: int) -> Work:
        self._hold([])
        row = Sentence.checked(text=text, target=target)
        self.options = SentenceOptions.checked(
            samples=samples, label_words=self.options.label_words
        )
        yield
        for (drafts,) in self.while_wanted([self.pipeline.drafts([row])]):
            self._hold(drafts)
            yield from self._run(dict(enumerate(drafts)))

    def open(self, traces: Sequence[SentenceTrace]) -> None:
        self.stop()
        self._hold(traces)
        # A step that was off for a whole run stays off in its trace, where it can be switched on.
        self.options = traces[0].options.model_copy(update={"off": ()})

    def select(self, index: int) -> None:
        self.selected = min(max(index, 0), max(len(self.drafts) - 1, 0))

    def edit(self, step: SentenceStep, text: str) -> Work:
        return self._rerun({self.selected: edits.rewrite(self.drafts[self.selected], step, text)})

    def switch(self, step: SentenceStep, on: bool) -> Work:
        return self._rerun({self.selected: edits.switch(self.drafts[self.selected], step, on)})

    def undo(self) -> None:
        if original := self.originals.pop(self.selected, None):
            self.drafts[self.selected] = original
            self.influences.pop(self.selected, None)

    def set_words(self, positive: str, neutral: str, negative: str) -> Work:
        typed = zip(POLARITIES, (positive, neutral, negative), strict=True)
        return self._judge_with(
            {label: tuple(words.replace(",", " ").split()) for label, words in typed}
        )

    def reset_words(self) -> Work:
        return self._judge_with(None)

    def weigh_words(self) -> Work:
        index, trace = self.selected, self.drafts[self.selected]
        if isinstance(trace, SentenceTrace):
            yield
            influences = leave_each_out(self.pipeline, trace)
            if trace in self.drafts:
                self.influences[index] = influences

    def pieces(self) -> Iterator[tuple[str, int | None]]:
        """The text in order, each target's stretch with that target's number."""
        text, done = self.drafts[0].text, 0
        for index, draft in enumerate(self.drafts):
            start, stop = draft.span or draft.passage
            yield text[done:start], None
            yield text[start:stop], index
            done = max(done, stop)
        yield text[done:], None

    def _hold(self, drafts: Sequence[SentenceDraft]) -> None:
        self.drafts, self.originals, self.influences = list(drafts), {}, {}
        self.selected = self.revealed = 0

    def _judge_with(self, label_words: dict[str, tuple[str, ...]] | None) -> Work:
        before = self.options
        self.options = before.model_copy(update={"label_words": label_words})
        try:
            yield from self._rerun(dict(enumerate(self.drafts)))
        except InputError:
            self.options = before
            raise

    def _rerun(self, changed: dict[int, SentenceDraft]) -> Work:
        """An edit that is refused leaves everything as it was."""
        held = list(self.drafts), dict(self.originals)
        for index in changed:
            self.influences.pop(index, None)
            if isinstance(trace := self.drafts[index], SentenceTrace):
                self.originals.setdefault(index, trace)
        unfinished = {i: d for i, d in enumerate(self.drafts) if not isinstance(d, SentenceTrace)}
        try:
            yield from self._run(unfinished | changed)
        except SubtextError:
            self.drafts, self.originals = held
            raise

    def _run(self, drafts: dict[int, SentenceDraft]) -> Work:
        waiting = [as_draft(draft) for draft in drafts.values()]
        for done in self.while_wanted(chain([waiting], self.pipeline.steps(waiting, self.options))):
            for index, draft in zip(drafts, done, strict=True):
                self.drafts[index] = draft
            yield
