"""A dialogue on its way through the pipeline: its checks, its edits and what can be kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from core.data import limits
from core.data.language import check_english
from core.data.rows import Dialogue, Example, Turn
from core.data.text import normalise
from core.emotion.trace import DialogueTrace, EditableStep, TurnDraft
from core.errors import InputError


@dataclass
class Reading:
    dialogue: Dialogue
    turns: list[TurnDraft]
    todo: set[int]
    """The turns still to be computed."""

    @classmethod
    def begin(cls, dialogue: Dialogue) -> Self:
        check(dialogue)
        return cls(dialogue, list(map(_draft, dialogue.turns)), set(range(len(dialogue.turns))))

    def keep_from(self, earlier: DialogueTrace) -> None:
        """A turn depends only on its own edits and on what was said up to it."""
        for index, (turn, old) in enumerate(zip(self.dialogue.turns, earlier.turns, strict=False)):
            if (turn.speaker, turn.text) != (old.speaker, old.text):
                break
            if turn == as_turn(old):
                self.turns[index] = old
                self.todo.remove(index)
            elif "topic" not in old.edited:
                self.update(index, topic=old.topic, topic_prompt=old.topic_prompt)

    def waiting(self, among: Iterable[int] | None = None) -> dict[int, TurnDraft]:
        turns = range(len(self.turns)) if among is None else among
        return {turn: self.turns[turn] for turn in turns if turn in self.todo}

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
        edited=tuple(step for step, edit in edits.items() if edit),
        gold=turn.label,
        columns=turn.columns,
    )


def _edited_texts(turn: Turn) -> Sequence[str]:
    example = [turn.example.text, turn.example.label] if turn.example else []
    return [turn.topic or "", *example, *dict(turn.commonsense or ()).values()]
