"""Processor time and memory as a dialogue grows: python -m benchmarks.scaling."""

import time
from itertools import cycle, islice

import psutil
import typer

from core.api import Subtext
from core.commands.models import with_models
from core.data import teaching
from core.data.rows import Turn


@with_models
def main(subtext: Subtext, longest: int = 1000) -> None:
    said = [
        Turn(speaker="AB"[number % 2], text=turn.text)
        for split in ("test", "dev")
        for dialogue in teaching.dialogues(split)
        for number, turn in enumerate(dialogue.turns)
    ]
    subtext.dialogue(said[-3:])
    turns = cycle(said)
    for count in (longest // 100, longest // 10, longest):
        began = time.process_time()
        trace = subtext.dialogue(list(islice(turns, count)))
        seconds = time.process_time() - began
        megabytes = psutil.Process().memory_info().rss / 1e6
        print(f"{len(trace.turns):>5} turns: {seconds:7.1f} s, {megabytes:,.0f} MB resident")


if __name__ == "__main__":
    typer.run(main)
