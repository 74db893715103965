"""The options that say how a sentence or a dialogue is read."""

from typing import Annotated

from typer import Option

Samples = Annotated[int, Option(help="Answers that vote on the aspect and on the opinion.")]
Seed = Annotated[int, Option(help="Seeds an endpoint's samples.")]
Conventions = Annotated[str, Option(help="Whose emotion labels to use: everyday, or a corpus.")]
Window = Annotated[int | None, Option(help="Turns that each turn sees at least, itself included.")]
TopK = Annotated[int, Option(help="Retrieved examples given to the model.")]
Off = Annotated[
    list[str] | None,
    Option(
        help="A step to switch off: aspect or opinion for sentences; history, topic, retrieval, "
        "commonsense or own_commonsense for dialogues."
    ),
]
