"""A dialogue on its way through the pipeline: its checks, its edits and what can be kept."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Self

from core.data import limits
from core.data.language import check_english, other_language
from core.data.rows import Dialogue, Example, Turn
from core.data.text import normalise
from core.emotion.options import DialogueOptions
from core.emotion.trace import DialogueTrace, EditableStep, TurnDraft
from core.errors import InputError

# A long dialogue goes through in parts, so that its first results show and others get a turn.
_PART_TURNS = 47


@dataclass
class Reading:
    dialogue: Dialogue
    turns: list[TurnDraft]
    todo: list[int]
    """The turns still to be computed, in order."""

    @classmethod
    def begin(cls, dialogue: Dialogue) -> Self:
        check(dialogue)
        return cls(dialogue, list(map(_draft, dialogue.turns)), list(range(len(dialogue.turns))))

    def keep_from(self, earlier: DialogueTrace, options: DialogueOptions) -> None:
        """A turn depends only on the options, its own edits and what was said up to it."""
        same_topics = "topic" not in options.off and (
            (options.conventions, options.window)
            == (earlier.options.conventions, earlier.options.window)
        )
        for index, (turn, old) in enumerate(zip(self.dialogue.turns, earlier.turns, strict=False)):
            if (turn.speaker, turn.text) != (old.speaker, old.text):
                break
            if options == earlier.options and turn == as_turn(old):
                self.turns[index] = old
                self.todo.remove(index)
            elif same_topics and "topic" not in old.edited:
                self.update(index, topic=old.topic, topic_prompt=old.topic_prompt)

    def waiting(self, among: Container[int] | None = None) -> dict[int, TurnDraft]:
        """The turns of the part that is being computed."""
        part = self.todo[:_PART_TURNS]
        return {turn: self.turns[turn] for turn in part if among is None or turn in among}

    def finish_part(self) -> None:
        del self.todo[:_PART_TURNS]

    def update(self, turn: int, **fields: object) -> None:
        self.turns[turn] = self.turns[turn].model_copy(update=fields)


def check(dialogue: Dialogue) -> None:
    """Refuses a dialogue that cannot be read, without loading a model."""
    if not dialogue.turns:
        raise InputError("The dialogue has no turns.")
    limits.check_turn_count(len(dialogue.turns))
    for number, turn in enumerate(dialogue.turns, start=1):
        limits.check_length(turn.text, f"Turn {number}")
        if not normalise(turn.text):
            raise InputError(f"Turn {number} is empty.")
        for edit in _edited_texts(turn):
            limits.check_length(
                edit, f"An edited step of turn {number}", limits.MAX_STEP_CHARACTERS
            )
    check_english(" ".join(turn.text for turn in dialogue.turns))


def as_turn(draft: TurnDraft) -> Turn:
    """The input that gives this turn again, with its edits."""
    example = draft.retrieved if "retrieval" in draft.edited else None
    return Turn(
        speaker=draft.speaker,
        text=draft.text,
        topic=draft.topic if "topic" in draft.edited else None,
        example=Example(**dict(example)) if example else None,
        commonsense=draft.commonsense if "commonsense" in draft.edited else None,
        label=draft.gold,
        columns=draft.columns,
    )


def _draft(turn: Turn) -> TurnDraft:
    edits: dict[EditableStep, object] = {
        "topic": (turn.topic or "").strip(),
        "retrieval": turn.example,
        "commonsense": turn.commonsense,
    }
    return TurnDraft(
        speaker=turn.speaker,
        text=turn.text,
        language=other_language(turn.text),
        edited=tuple(step for step, edit in edits.items() if edit),
        gold=turn.label,
        columns=turn.columns,
    )


def _edited_texts(turn: Turn) -> Sequence[str]:
    example = [turn.example.text, turn.example.label] if turn.example else []
    return [turn.topic or "", *example, *dict(turn.commonsense or ()).values()]
