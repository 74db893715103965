"""The options that several commands share."""

from typing import Annotated

from typer import Option

Overwrite = Annotated[bool, Option("--overwrite", help="Replace what --out holds, and start over.")]
Samples = Annotated[int, Option(help="Answers that vote on the aspect and on the opinion.")]
Seed = Annotated[int, Option(help="Seeds an endpoint's samples.")]
Conventions = Annotated[
    str | None,
    Option(
        help="Whose emotion labels to use: everyday, a corpus, or own.  [default: the checkpoint's]"
    ),
]
Window = Annotated[int | None, Option(help="Turns that each turn sees at least, itself included.")]
TopK = Annotated[int, Option(help="Retrieved examples given to the model.")]
Off = Annotated[
    list[str] | None,
    Option(
        help="A step to switch off: aspect or opinion for sentences; history, topic, retrieval, "
        "commonsense or own_commonsense for dialogues."
    ),
]
