"""`subtext sentence` and `subtext dialogue`."""

import json
import logging
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from core.commands import settings
from core.commands.models import with_models
lazy from core.api import Subtext
lazy from core.commands import printing
lazy from core.data import files
lazy from core.data.limits import MAX_FILE_BYTES
lazy from core.data.pasted import read_dialogue

log = logging.getLogger(__name__)

AsJson = Annotated[bool, Option("--json", help="Print whole traces, one JSON object a line.")]


@with_models
def sentence(
    subtext: "Subtext",
    text: Annotated[str, Argument(help="A sentence, or a short review.")],
    target: Annotated[
        str | None, Option(help="What to judge. Left out, targets are found.")
    ] = None,
    aspect: Annotated[str | None, Option(help="Replaces the model's aspect.")] = None,
    opinion: Annotated[str | None, Option(help="Replaces the model's opinion.")] = None,
    as_json: AsJson = False,
    samples: settings.Samples = 5,
    off: settings.Off = None,
    seed: settings.Seed = 0,
) -> None:
    """Reads the sentiment that a text implies: aspect, opinion, label words, polarity."""
    traces = subtext.sentence(
        text, target, aspect=aspect, opinion=opinion, samples=samples, off=off or (), seed=seed
    )
    if as_json:
        print("\n".join(trace.model_dump_json() for trace in traces))
    else:
        print("\n\n".join(map(printing.sentence, traces)))


@with_models
def dialogue(
    subtext: "Subtext",
    file: Annotated[Path, Argument(help="A pasted or exported dialogue; - is standard input.")],
    as_json: AsJson = False,
    turns_only: Annotated[
        bool, Option("--turns-only", help="Print the parsed turns, and load no model.")
    ] = False,
    conventions: settings.Conventions = None,
    window: settings.Window = None,
    top_k: settings.TopK = 1,
    off: settings.Off = None,
) -> None:
    """Names each turn's emotion: topic, retrieved example, commonsense, emotion."""
    if str(file) == "-":
        text = files.decode(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "The input")
    else:
        text = files.read_text(file)
    transcript = read_dialogue(text)
    for line in transcript.left_out:
        log.info("Left out (%s): %s", line.reason, printing.plain(line.text))
    if turns_only:
        turns = [{"speaker": turn.speaker, "text": turn.text} for turn in transcript.turns]
        print(json.dumps(turns, ensure_ascii=False, indent=2))
        return
    trace = subtext.dialogue(
        transcript.turns, conventions=conventions, window=window, top_k=top_k, off=off or ()
    )
    print(trace.model_dump_json() if as_json else printing.dialogue(trace))
