"""TPISA from top to bottom: targets, aspect, opinion, polarity."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import cast

from core.data.rows import Sentence
from core.models.answer import Guess
from core.models.shelf import Shelf
from core.sentiment import mentions, polarity, verbalizer
from core.sentiment.options import SentenceOptions, SentenceStep
from core.sentiment.polarity import Blank
from core.sentiment.reasoner import Question, Reasoner, Reply, TaughtReasoner
from core.sentiment.trace import SentenceDraft, SentenceTrace, Step
from core.sentiment.vote import vote

Drafts = Sequence[SentenceDraft]


class SentimentPipeline:
    def __init__(self, shelf: Shelf, reasoner: Reasoner | None = None) -> None:
        self._shelf = shelf
        self.reasoner = reasoner or TaughtReasoner(shelf)

    @property
    def models(self) -> dict[str, str]:
        return {
            "reasoner": self.reasoner.name,
            "polarity": self._shelf.checkpoint("polarity").name,
            "label_words": verbalizer.default_words_name(),
            "embedder": self._shelf.embedder_name,
        }

    @property
    def default_words(self) -> dict[str, tuple[str, ...]]:
        return polarity.default_words(self._shelf)

    def load(self) -> None:
        """Loads the local models ahead of the first sentence."""
        with self._shelf.lock:
            _ = (
                self.reasoner.host or self._shelf.reasoner,
                self._shelf.embedder,
                self._shelf.polarity,
            )

    def read(self, rows: Sequence[Sentence], options: SentenceOptions) -> list[list[SentenceTrace]]:
        """For each row, a trace per target."""
        found = self.drafts(rows)
        traces = iter(self.finish([draft for row in found for draft in row], options))
        return [list(islice(traces, len(row))) for row in found]

    def drafts(self, rows: Sequence[Sentence]) -> list[list[SentenceDraft]]:
        for row in rows:
            mentions.check(row)
        return mentions.drafts(rows, self.reasoner)

    def finish(self, drafts: Drafts, options: SentenceOptions) -> list[SentenceTrace]:
        *_, traces = self.steps(drafts, options)
        return cast(list[SentenceTrace], traces)

    def steps(self, drafts: Drafts, options: SentenceOptions) -> Iterator[Drafts]:
        """Yields the drafts after each level, and the traces last. A step they have is kept."""
        drafts = self._level("aspect", drafts, options)
        yield drafts
        drafts = self._level("opinion", drafts, options)
        yield drafts
        yield self._traces(drafts, options)

    def _level(self, name: SentenceStep, drafts: Drafts, options: SentenceOptions) -> Drafts:
        if name in options.off:
            return [_with_step(draft, name, Step(source="off")) for draft in drafts]
        waiting = [draft for draft in drafts if getattr(draft, f"{name}_step") is None]
        if not waiting:
            return drafts
        questions = [Question(d.passage_text, d.target, d.aspect) for d in waiting]
        ask = self.reasoner.aspects if name == "aspect" else self.reasoner.opinions
        steps = self._vote(name, waiting, ask(questions, options.samples, options.seed))
        return [
            draft if getattr(draft, f"{name}_step") else _with_step(draft, name, next(steps))
            for draft in drafts
        ]

    def _vote(self, name: SentenceStep, drafts: Drafts, replies: Sequence[Reply]) -> Iterator[Step]:
        candidates = [
            Blank.of(draft)._replace(**{name: answer.text})
            for draft, reply in zip(drafts, replies, strict=True)
            for answer in reply.answers
        ]
        with self._shelf.lock:
            vectors = self._shelf.embedder.embed([getattr(blank, name) for blank in candidates])
        contested = name == "opinion" and len(candidates) > len(drafts)
        sides = (
            [v.label for v in polarity.judge(self._shelf, candidates, None)] if contested else []
        )
        start = 0
        for reply in replies:
            own = slice(start, start := start + len(reply.answers))
            yield vote(reply, vectors[own], sides[own] or None)

    def _traces(self, drafts: Drafts, options: SentenceOptions) -> list[SentenceTrace]:
        blanks = [
            blank
            for draft in drafts
            for blank in (
                Blank.of(draft),
                Blank(draft.passage_text, draft.target),
                Blank(draft.opinion),
            )
        ]
        verdicts = polarity.judge(self._shelf, blanks, options.label_words)
        models = self.models
        return [
            SentenceTrace(
                **dict(draft),
                **dict(reasoned),
                models=models,
                seed=options.seed,
                direct=Guess.of(direct.probabilities, direct.prompt),
                opinion_label=opinion.label if draft.opinion else None,
                options=options,
            )
            for draft, reasoned, direct, opinion in zip(
                map(as_draft, drafts), verdicts[0::3], verdicts[1::3], verdicts[2::3], strict=True
            )
        ]


def as_draft(draft: SentenceDraft, **changes: object) -> SentenceDraft:
    """A trace without its verdict, ready to be read again with these changes."""
    fields = {field: getattr(draft, field) for field in SentenceDraft.model_fields}
    return SentenceDraft.model_validate(fields | changes)


def _with_step(draft: SentenceDraft, name: SentenceStep, step: Step) -> SentenceDraft:
    winner = step.samples[0].text if step.samples else ""
    return draft.model_copy(update={name: winner, f"{name}_step": step})
