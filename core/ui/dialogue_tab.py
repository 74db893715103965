"""The Dialogue tab's controls, wired to each visitor's view."""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from core.emotion.pipeline import EmotionPipeline
from core.emotion.trace import DialogueTrace
from core.errors import InputError
from core.ui import gallery, saving
from core.ui.dialogue_view import DialogueView
from core.ui.panel import QUIET, Tab, handle_actions, panel, visitor_state

_ACTIONS = (
    *("select", "correct", "set_turn", "remove_turn", "add_turn"),
    *("edit_topic", "edit_example", "edit_commonsense", "switch", "undo"),
)
# Gradio's `input` misses a paste, and its `change` also follows an example, which is read at once.
_IF_TYPED = "(state, text) => [state, document.activeElement.value === text ? text : null]"


def build(pipeline: EmotionPipeline) -> Tab:
    first = DialogueView.of(pipeline)
    state = visitor_state(first)
    with gr.Row(elem_classes="ask"):
        text = gr.Textbox(
            label="Dialogue",
            placeholder="Name: text lines, or a paste from WhatsApp, Slack, Discord, Zoom, Teams…",
            lines=2,
            max_lines=2,
            scale=9,
        )
        read = gr.Button("Read emotions", variant="primary", scale=0, min_width=150)
    examples = gallery.buttons("dialogue", [text])
    html = panel(first.html(), "dialogue-panel")
    with gr.Row(elem_classes="tools"):
        saving.download_button("Save trace", "dialogue.json", state, _json)
        saving.download_button("Export page", "dialogue.html", state, _page)
        upload = gr.UploadButton("Open trace or chat file", size="sm", scale=0, min_width=180)
    with gr.Accordion("Settings", open=False), gr.Row():
        settings = [
            gr.Dropdown(
                pipeline.taught_conventions,
                value=first.options.conventions,
                label="Labelling conventions",
            ),
            gr.Slider(0, 30, 0, step=1, label="Window of turns (0 is the paper's)"),
            gr.Slider(1, 5, 1, step=1, label="Examples given to the model"),
        ]

    asked = {"inputs": [state, text, *settings], "outputs": html, **QUIET}
    gr.on([read.click, text.submit], _read, trigger_mode="multiple", **asked)
    for event in examples:
        event.then(_read, trigger_mode="multiple", **asked)
    text.change(_paste, [state, text], html, js=_IF_TYPED, trigger_mode="always_last", **QUIET)
    handle_actions(html, state, _ACTIONS)
    upload.upload(_open, [state, upload], [html, text], **QUIET)
    return Tab(state, [html, text])


def opened(view: DialogueView, trace: DialogueTrace, turn: int = 0) -> list[str]:
    view.open(trace, turn)
    return [view.html(), view.pasted]


def _paste(view: DialogueView, text: str | None) -> Iterator[Any]:
    yield from [gr.skip()] if text is None else view.show(lambda: view.paste(text))


def _read(
    view: DialogueView, text: str, conventions: str, window: int, top_k: int
) -> Iterator[str]:
    yield from view.show(lambda: view.read(text or "", conventions, window, top_k))


def _open(view: DialogueView, path: str) -> list[Any]:
    try:
        text = saving.uploaded_text(path)
        if '"probabilities"' in text and text.lstrip().startswith("{"):
            return opened(view, saving.read_traces(text, DialogueTrace, "dialogue")[0])
        view.error = ""
        view.paste(text)
    except InputError as error:
        view.error = str(error)
        return [view.html(), gr.skip()]
    return [view.html(), text]


def _json(view: DialogueView) -> str:
    return saving.as_json([view.trace] if view.trace and view.drafts else [])


def _page(view: DialogueView) -> str:
    return saving.as_page("dialogue_export.html", view=view) if view.trace and view.drafts else ""
