"""Which words matter: each is left out in turn, and the whole chain is run again."""

import re
from typing import NamedTuple

from core.data.rows import Span
from core.sentiment.pipeline import SentimentPipeline, as_draft
from core.sentiment.trace import SentenceDraft, SentenceTrace


class Influence(NamedTuple):
    span: Span
    drop: float
    """How far the verdict's probability falls without the word. Below zero, it rises."""


def leave_each_out(pipeline: SentimentPipeline, trace: SentenceTrace) -> list[Influence]:
    """Every run takes one sample, the run with all the words too. The target's words stay."""
    first, last = trace.span or (0, 0)
    words = re.compile(r"\S+").finditer(trace.text, *trace.passage)
    spans = [word.span() for word in words if word.end() <= first or word.start() >= last]
    drafts = [_without(trace, span) for span in [(trace.passage[0], trace.passage[0]), *spans]]
    whole, *others = pipeline.finish(drafts, trace.options.model_copy(update={"samples": 1}))
    return [
        Influence(span, whole.probabilities[trace.label] - other.probabilities[trace.label])
        for span, other in zip(spans, others, strict=True)
    ]


def _without(trace: SentenceTrace, word: Span) -> SentenceDraft:
    text = trace.text[trace.passage[0] : word[0]] + trace.text[word[1] : trace.passage[1]]
    changes: dict[str, object] = {"text": text, "passage": (0, len(text)), "span": None}
    for name, step in (("aspect", trace.aspect_step), ("opinion", trace.opinion_step)):
        if step and step.source == "model":
            changes |= {name: "", f"{name}_step": None}
    return as_draft(trace, **changes)
