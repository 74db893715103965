"""One visitor's Dialogue tab: what it holds, and what each control does to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from core.data.pasted import Transcript, read_dialogue
from core.data.rows import Commonsense, Dialogue, Example, Turn
from core.emotion import reading
from core.emotion.options import DialogueOptions, DialogueStep
from core.emotion.pipeline import EmotionPipeline
from core.emotion.trace import DialogueTrace, TurnDraft, TurnTrace
from core.errors import InputError
from core.ui.view import View, Work

_PAGE_TURNS = 60


@dataclass(kw_only=True)
class DialogueView(View):
    template = "dialogue.html"

    pipeline: EmotionPipeline
    options: DialogueOptions = field(default_factory=DialogueOptions)
    pasted: str = ""
    transcript: Transcript | None = None
    turns: list[Turn] = field(default_factory=list)
    """The input, with the visitor's corrections and edits."""
    drafts: Sequence[TurnDraft] = ()
    """The output so far. Empty while the turns are being corrected."""
    trace: DialogueTrace | None = None
    selected: int = 0
    originals: dict[int, TurnTrace] = field(default_factory=dict)
    """By turn, the trace as it was before the first edit."""

    @classmethod
    def of(cls, pipeline: EmotionPipeline) -> Self:
        """Starts on the checkpoint's own conventions."""
        options = DialogueOptions(conventions=pipeline.taught_conventions[0])
        return cls(pipeline=pipeline, options=options)

    @property
    def page(self) -> range:
        start = self.selected - self.selected % _PAGE_TURNS
        return range(start, min(start + _PAGE_TURNS, len(self.turns)))

    def finished(self, among: range | None = None) -> dict[int, TurnTrace]:
        return {
            index: draft
            for index, draft in enumerate(self.drafts)
            if isinstance(draft, TurnTrace) and (among is None or index in among)
        }

    def paste(self, text: str) -> None:
        """Shows the turns found. The same text again keeps the visitor's corrections."""
        if text == self.pasted and self.turns:
            return
        self.correct()
        self.pasted, self.transcript, self.turns, self.selected = text, None, [], 0
        self.options = self.options.model_copy(update={"off": ()})
        if text.strip():
            self.transcript = read_dialogue(text)
            self.turns = list(self.transcript.turns)

    def read(self, text: str, conventions: str, window: int | None, top_k: int) -> Work:
        self.paste(text)
        if not self.turns:
            raise InputError("The dialogue is empty. Paste lines such as “Ana: We won the match”.")
        self.options = DialogueOptions.checked(
            conventions=conventions, window=window or None, top_k=top_k, off=self.options.off
        )
        self.selected, self.revealed, self.originals = min(len(self.turns), _PAGE_TURNS) - 1, 0, {}
        return self._run(self.turns)

    def open(self, trace: DialogueTrace, selected: int = 0) -> None:
        self.correct()
        self.pasted, self.transcript, self.options = "", None, trace.options
        self.trace, self.drafts = trace, trace.turns
        self.turns = [reading.as_turn(turn) for turn in trace.turns]
        self.select(selected)

    def select(self, index: int) -> None:
        self.selected, self.revealed = min(max(index, 0), max(len(self.turns) - 1, 0)), 0

    def correct(self) -> None:
        self.stop()
        self.drafts, self.originals = (), {}

    def set_turn(self, index: int, speaker: str, text: str) -> None:
        self.turns[index] = Turn.checked(speaker=speaker.strip() or None, text=text)

    def remove_turn(self, index: int) -> None:
        del self.turns[index]
        self.select(min(self.selected, index))

    def add_turn(self, speaker: str, text: str) -> Work | None:
        turns = [*self.turns, Turn.checked(speaker=speaker.strip() or None, text=text.strip())]
        reading.check(Dialogue(turns=tuple(turns)))
        self.turns = turns
        self.select(len(turns) - 1)
        return self._run(turns) if self.drafts else None

    def edit_topic(self, text: str) -> Work:
        return self._edit(topic=text.strip() or None)

    def edit_example(self, text: str, label: str) -> Work:
        if not text.strip():
            raise InputError("The example is empty. Type one, or switch the step off.")
        return self._edit(example=Example.checked(text=text.strip(), label=label), commonsense=None)

    def edit_commonsense(self, xIntent: str, xReact: str, oReact: str) -> Work:
        return self._edit(
            commonsense=Commonsense.checked(xIntent=xIntent, xReact=xReact, oReact=oReact)
        )

    def switch(self, step: DialogueStep, on: bool) -> Work:
        """A switch holds for every turn."""
        self.originals = self.finished() | self.originals
        off = set(self.options.off) - {step} if on else {*self.options.off, step}
        self.options = self.options.model_copy(update={"off": tuple(sorted(off))})
        return self._run(self.turns)

    def undo(self) -> Work:
        self.originals, self.options = {}, self.options.model_copy(update={"off": ()})
        unedited = dict.fromkeys(("topic", "example", "commonsense"))
        return self._run([turn.model_copy(update=unedited) for turn in self.turns])

    def _edit(self, **steps: object) -> Work:
        self.originals = self.finished(range(self.selected, self.selected + 1)) | self.originals
        turns = list(self.turns)
        turns[self.selected] = turns[self.selected].model_copy(update=steps)
        return self._run(turns)

    def _run(self, turns: Sequence[Turn]) -> Work:
        dialogue = Dialogue(turns=tuple(turns))
        reading.check(dialogue)
        self.turns = list(turns)
        yield
        for done in self.while_wanted(self.pipeline.steps(dialogue, self.options, self.trace)):
            if isinstance(done, DialogueTrace):
                self.trace, self.drafts = done, done.turns
            else:
                self.drafts = done
                yield
