"""How often an edited step moves the verdict, on the dev sets: python -m benchmarks.edits."""

import random
from statistics import mean

import typer

from core.api import Subtext
from core.commands.models import with_models
from core.data import teaching
from core.data.rows import Dialogue
from core.emotion.options import DialogueOptions
from core.sentiment.options import SentenceOptions

_OPPOSITE = {"positive": "negative", "negative": "positive"}


@with_models
def main(subtext: Subtext) -> None:
    _report("An opposite opinion gives the opposite verdict", _flips(subtext))
    for step, other in (("topic", "example"), ("example", "topic")):
        _report(f"An edited {step} raises its label's probability", _rises(subtext, other))
    _report("A clear turn keeps its verdict against a misleading example", _holds(subtext))


def _flips(subtext: Subtext) -> list[bool]:
    rows = [
        row.model_copy(update={"opinion": row.columns["opposite"]})
        for row in teaching.sentences("dev")
        if row.target and "opposite" in row.columns
    ]
    traces = subtext.sentiment.read(rows, SentenceOptions())
    return [trace.label == _OPPOSITE[str(trace.gold)] for trace, *_ in traces]


def _rises(subtext: Subtext, unedited: str) -> list[bool]:
    """On ambiguous turns, against the same turn with the model's own steps."""
    readings = [reading for turn in teaching.ambiguous_turns("dev") for reading in turn]

    def probabilities(*cleared: str) -> list[float]:
        dialogues = [
            row.model_copy(
                update={
                    "turns": (row.turns[0], row.turns[1].model_copy(update=dict.fromkeys(cleared)))
                }
            )
            for row in readings
        ]
        traces = subtext.emotion.read(dialogues, DialogueOptions(off=("own_commonsense",)))
        return [trace.turns[1].probabilities[str(trace.turns[1].gold)] for trace in traces]

    pairs = zip(probabilities("topic", "example"), probabilities(unedited), strict=True)
    return [after > before for before, after in pairs]


def _holds(subtext: Subtext) -> list[bool]:
    """A clear turn is one whose direct answer gives gold 0.8 or more."""
    rng, bank = random.Random(0), teaching.starter_bank()
    dialogues = [
        Dialogue(
            turns=tuple(
                turn.model_copy(
                    update={
                        "topic": None,
                        "example": rng.choice([line for line in bank if line.label != turn.label]),
                    }
                )
                for turn in dialogue.turns
            )
        )
        for dialogue in teaching.dialogues("dev")
    ]
    return [
        turn.label == turn.gold
        for trace in subtext.emotion.read(dialogues, DialogueOptions(off=("own_commonsense",)))
        for turn in trace.turns
        if turn.direct.probabilities[str(turn.gold)] >= 0.8
    ]


def _report(what: str, outcomes: list[bool]) -> None:
    print(f"{what}: {mean(outcomes):.1%} of {len(outcomes)}")


if __name__ == "__main__":
    typer.run(main)
