"""Example inputs, by what they teach. They run live, like anything typed."""

import tomllib
from collections.abc import Sequence
from functools import partial
from typing import Any

import gradio as gr

from core.paths import ASSETS
from core.ui.panel import QUIET


def lessons(kind: str) -> dict[str, list[list[str]]]:
    """By lesson, its examples; an example has a value for each of the tab's input boxes."""
    return tomllib.loads((ASSETS / "examples.toml").read_text("utf-8"))[kind]


def buttons(kind: str, boxes: Sequence[gr.Textbox]) -> list[Any]:
    """A button per lesson, which goes on to its next example at each click. Returns the events."""
    events = []
    with gr.Row(elem_classes="lessons"):
        for lesson, examples in lessons(kind).items():
            button = gr.Button(lesson, size="sm", scale=0, min_width=0)
            events.append(button.click(partial(_next, examples), boxes[0], list(boxes), **QUIET))
    return events


def _next(examples: list[list[str]], text: str) -> list[str] | str:
    texts = [example[0] for example in examples]
    following = examples[(texts.index(text) + 1) % len(texts) if text in texts else 0]
    return following if len(following) > 1 else following[0]
