"""Changes one step of a trace, and clears what follows from it so that only that is rerun."""

from core.data import limits
from core.data.text import normalise
from core.errors import InputError
from core.sentiment.options import SentenceStep
from core.sentiment.pipeline import as_draft
from core.sentiment.trace import SentenceDraft, Step


def rewrite(draft: SentenceDraft, name: SentenceStep, text: str) -> SentenceDraft:
    """The vote stays on record, so that another of its samples can be chosen next."""
    limits.check_length(text, f"The {name}", limits.MAX_STEP_CHARACTERS)
    if not normalise(text):
        raise InputError(f"The {name} is empty. Type one, or switch the step off.")
    step = getattr(draft, f"{name}_step") or Step(source="edited")
    return _change(draft, name, text.strip(), step.model_copy(update={"source": "edited"}))


def switch(draft: SentenceDraft, name: SentenceStep, on: bool) -> SentenceDraft:
    return _change(draft, name, "", None if on else Step(source="off"))


def _change(
    draft: SentenceDraft, name: SentenceStep, text: str, step: Step | None
) -> SentenceDraft:
    changes: dict[str, object] = {name: text, f"{name}_step": step}
    opinion_is_off = draft.opinion_step is not None and draft.opinion_step.source == "off"
    if name == "aspect" and not opinion_is_off:
        changes |= {"opinion": "", "opinion_step": None}
    return as_draft(draft, **changes)
