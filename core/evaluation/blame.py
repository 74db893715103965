"""For each error, which single change to a step would have put it right."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from core.data.rows import Dialogue, Record
from core.emotion.reading import Reading, as_turn
from core.emotion.trace import DialogueTrace, TurnDraft, TurnTrace
from core.errors import SubtextError
from core.evaluation.chunks import PLAIN_SENTENCE, isolating
from core.evaluation.keys import sentence_key, turn_key
from core.evaluation.record import Line
from core.evaluation.settings import RunSettings
from core.sentiment.pipeline import as_draft
from core.sentiment.trace import SentenceDraft, SentenceTrace, Step

if TYPE_CHECKING:
    from core.api import Subtext

_CONFIDENT = 0.8
_DROPPED = ("topic", "retrieval", "commonsense")
_SENTENCE_WEIGHT = 12


class Variant(Record):
    """The verdict after one change."""

    step: str
    replacement: str | None
    """Another sampled answer, or None if the step was dropped."""
    label: str
    confidence: float


class Blame(Record):
    row: int
    key: str
    step: str
    """The latest step whose change gives gold, which is the smallest change that does.
    If none does, the last step: polarity or emotion."""
    fixes: tuple[Variant, ...]
    failures: tuple[Variant, ...]
    possible_label_error: bool
    """The verdict, the direct answer and every variant are sure of a label other than gold."""


def errs(line: Line) -> bool:
    return any(v.get("gold") and v["gold"] != v["label"] for v in line.get("turns", [line]))


def line_weight(line: Line) -> int:
    """Of a chunk's 96. A sentence weighs more than when it was read: it has several variants."""
    return len(line["turns"]) if "turns" in line else _SENTENCE_WEIGHT


def find(subtext: Subtext, lines: Sequence[Line], settings: RunSettings) -> list[Line]:
    """A blame for each error in these lines of a run."""
    sentences = isolating(
        lambda wrong: _blame_sentences(subtext, wrong, settings),
        {index: line for index, line in enumerate(lines) if "turns" not in line},
        lambda: subtext.sentiment.read([PLAIN_SENTENCE], settings.sentence),
    )
    found = [blame for blame in sentences.values() if not isinstance(blame, SubtextError)]
    found += _blame_turns(subtext, [line for line in lines if "turns" in line], settings)
    return [dict(blame) for blame in sorted(found, key=lambda blame: blame.row)]


def _blame_sentences(subtext: Subtext, lines: Sequence[Line], settings: RunSettings) -> list[Blame]:
    traces = [SentenceTrace.model_validate(line) for line in lines]
    changes = [list(_other_samples(trace)) for trace in traces]
    drafts = [draft for own in changes for _, draft in own]
    results = iter(subtext.sentiment.finish(drafts, settings.sentence) if drafts else ())
    return [
        _blame(
            line["row"],
            sentence_key(line),
            trace,
            [_variant(step, getattr(draft, step), next(results)) for step, draft in own],
        )
        for line, trace, own in zip(lines, traces, changes, strict=True)
    ]


def _other_samples(trace: SentenceTrace) -> Iterator[tuple[str, SentenceDraft]]:
    """The model is asked anew for the opinion that follows another aspect, unless it was given."""
    is_given = trace.opinion_step is not None and trace.opinion_step.source == "edited"
    after_aspect: dict[str, object] = {} if is_given else {"opinion": "", "opinion_step": None}
    for name, cleared in (("aspect", after_aspect), ("opinion", {})):
        sampled = (sample.text for sample in getattr(trace, f"{name}_step").samples)
        for text in dict.fromkeys(sampled):
            if text != getattr(trace, name):
                edit = {name: text, f"{name}_step": Step(source="edited")}
                yield name, as_draft(trace, **cleared, **edit)


def _blame_turns(subtext: Subtext, lines: Sequence[Line], settings: RunSettings) -> list[Blame]:
    traces = [DialogueTrace.model_validate(line) for line in lines]
    changes = [{step: _without(step, trace) for step in _DROPPED} for trace in traces]
    if readings := [reading for own in changes for reading in own.values()]:
        subtext.emotion.name_emotions(readings, settings.dialogue)
    return [
        _blame(
            line["row"],
            turn_key(line, index),
            trace.turns[index],
            [
                _variant(step, None, result)
                for step, reading in own.items()
                if isinstance(result := reading.turns[index], TurnTrace)
            ],
        )
        for line, trace, own in zip(lines, traces, changes, strict=True)
        for index in _wrong_turns(trace)
    ]


def _wrong_turns(trace: DialogueTrace) -> list[int]:
    return [index for index, turn in enumerate(trace.turns) if turn.gold not in (None, turn.label)]


def _without(step: str, trace: DialogueTrace) -> Reading:
    """Only the wrong turns that had the step are left to do."""
    drafts = [TurnDraft.model_validate(dict(turn)) for turn in trace.turns]
    changed = [draft.model_copy(update=_dropping(step, draft)) for draft in drafts]
    todo = [index for index in _wrong_turns(trace) if changed[index] != drafts[index]]
    return Reading(Dialogue(turns=tuple(map(as_turn, drafts))), changed, todo)


def _dropping(step: str, draft: TurnDraft) -> dict[str, object]:
    if step == "topic":
        return {"topic": ""}
    if step == "retrieval":
        return {"retrieved": None, "runners_up": (), "commonsense": None}
    bare = tuple(other.model_copy(update={"commonsense": None}) for other in draft.runners_up)
    return {"commonsense": None, "runners_up": bare}


def _variant(step: str, replacement: str | None, result: SentenceTrace | TurnTrace) -> Variant:
    confidence = result.probabilities[result.label]
    return Variant(step=step, replacement=replacement, label=result.label, confidence=confidence)


def _blame(
    row: int, key: str, trace: SentenceTrace | TurnTrace, variants: Sequence[Variant]
) -> Blame:
    """`variants` are in the order of their steps."""
    fixes = tuple(variant for variant in variants if variant.label == trace.gold)
    last_step = "polarity" if isinstance(trace, SentenceTrace) else "emotion"
    answers = [(variant.label, variant.confidence) for variant in variants]
    answers += [(own.label, own.probabilities[own.label]) for own in (trace, trace.direct)]
    return Blame(
        row=row,
        key=key,
        step=fixes[-1].step if fixes else last_step,
        fixes=fixes,
        failures=tuple(variant for variant in variants if variant.label != trace.gold),
        possible_label_error=all(
            label != trace.gold and confidence >= _CONFIDENT for label, confidence in answers
        ),
    )
