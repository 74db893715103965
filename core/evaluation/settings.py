"""How a run reads its rows. A file may hold both sentences and dialogues."""

from collections.abc import Collection, Iterable
from typing import Literal, Self, get_args

from pydantic import Field

from core.data.rows import Record
from core.emotion.conventions import CONVENTIONS, OWN
from core.emotion.options import DialogueOptions, DialogueStep
from core.errors import InputError
from core.sentiment.options import SentenceOptions, SentenceStep

Kind = Literal["sentence", "dialogue"]
STEPS: dict[Kind, tuple[str, ...]] = {
    "sentence": get_args(SentenceStep),
    "dialogue": get_args(DialogueStep),
}


class RunSettings(Record):
    sentence: SentenceOptions = SentenceOptions()
    dialogue: DialogueOptions = DialogueOptions()
    own_labels: tuple[str, ...] = Field(default=(), exclude_if=lambda labels: not labels)
    """Those of a researcher's checkpoint, kept so that the run opens without it."""

    @classmethod
    def of(cls, own_labels: tuple[str, ...] = (), /, **options: object) -> Self:
        """From the fields of `SentenceOptions` and `DialogueOptions`, in one list."""
        known = SentenceOptions.model_fields | DialogueOptions.model_fields
        _refuse_unknown("setting", options, known)
        given = options.pop("off", ())
        off = set(map(str, given)) if isinstance(given, list | tuple | set) else {str(given)}
        _refuse_unknown("step", off, STEPS["sentence"] + STEPS["dialogue"])

        def own(kind: Kind, fields: Collection[str]) -> dict[str, object]:
            steps = [step for step in STEPS[kind] if step in off]
            return {name: options[name] for name in options if name in fields} | {"off": steps}

        dialogue = DialogueOptions.checked(**own("dialogue", DialogueOptions.model_fields))
        named = [*CONVENTIONS, OWN] if own_labels else CONVENTIONS
        _refuse_unknown("set of conventions", [dialogue.conventions], named)
        sentence = SentenceOptions.checked(**own("sentence", SentenceOptions.model_fields))
        return cls(sentence=sentence, dialogue=dialogue, own_labels=own_labels)

    @property
    def emotions(self) -> tuple[str, ...]:
        name = self.dialogue.conventions
        return self.own_labels if name == OWN else CONVENTIONS[name].labels

    @property
    def off(self) -> tuple[str, ...]:
        return self.sentence.off + self.dialogue.off

    def check_fit(self, kinds: Collection[Kind]) -> None:
        """A switch that changes nothing would pass for an ablation with no effect."""
        for kind in STEPS.keys() - set(kinds):
            if kinds and (off := getattr(self, kind).off):
                raise InputError(f"{off[0]} is a step for {kind}s, and the input has none.")


def _refuse_unknown(what: str, names: Iterable[str], known: Collection[str]) -> None:
    if unknown := sorted(set(names) - set(known)):
        raise InputError(f"There is no {what} {unknown[0]}. Use: {', '.join(known)}.")
