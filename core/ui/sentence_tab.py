"""The Sentence tab's controls, wired to each visitor's view."""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from core.errors import InputError
from core.sentiment.options import SentenceOptions
from core.sentiment.pipeline import SentimentPipeline
from core.sentiment.trace import SentenceTrace
from core.ui import gallery, saving
from core.ui.panel import QUIET, Tab, handle_actions, panel, visitor_state
from core.ui.sentence_view import SentenceView

_ACTIONS = ("select", "edit", "switch", "undo", "set_words", "reset_words", "weigh_words")
# A target goes when it is typed over, so that the last example's does not refuse the next sentence.
_DROP_STALE_TARGET = """(text, target) => {
    const [before, box] = [window.subtextSentence, document.activeElement];
    window.subtextSentence = text;
    const isGone = box.value === text && before?.includes(target) && !text.includes(target);
    return isGone ? "" : { __type__: "update" };
}"""


def build(pipeline: SentimentPipeline) -> Tab:
    first = SentenceView(pipeline=pipeline)
    state = visitor_state(first)
    with gr.Row(elem_classes="ask"):
        text = gr.Textbox(
            label="Sentence",
            placeholder="The new phone fits right into my pocket.",
            max_lines=4,
            scale=7,
            min_width=280,
            autofocus=True,
        )
        target = gr.Textbox(label="Target", placeholder="optional", max_lines=1, scale=2)
        read = gr.Button("Read it", variant="primary", scale=0, min_width=130)
    examples = gallery.buttons("sentence", [text, target])
    html = panel(first.html(), "sentence-panel")
    with gr.Row(elem_classes="tools"):
        saving.download_button(
            "Save trace", "sentence.json", state, lambda v: saving.as_json(v.traces)
        )
        saving.download_button("Export page", "sentence.html", state, _page)
        upload = gr.UploadButton("Open trace", size="sm", scale=0, min_width=130)
    with gr.Accordion("Settings", open=False):
        samples = gr.Slider(1, 10, SentenceOptions().samples, step=1, label="Samples in each vote")

    asked = {"inputs": [state, text, target, samples], "outputs": html, **QUIET}
    gr.on([read.click, text.submit, target.submit], _read, trigger_mode="multiple", **asked)
    for event in examples:
        event.then(_read, trigger_mode="multiple", **asked)
    text.change(None, [text, target], target, js=_DROP_STALE_TARGET, **QUIET)
    handle_actions(html, state, _ACTIONS)
    upload.upload(_open, [state, upload], [html, text, target], **QUIET)
    return Tab(state, [html, text, target])


def opened(view: SentenceView, traces: list[SentenceTrace]) -> list[str]:
    view.open(traces)
    return [view.html(), traces[0].text, traces[0].target if len(traces) == 1 else ""]


def _read(view: SentenceView, text: str, target: str, samples: int) -> Iterator[str]:
    yield from view.show(lambda: view.read(text or "", target or "", samples))


def _open(view: SentenceView, path: str) -> list[Any]:
    try:
        traces = saving.read_traces(saving.uploaded_text(path), SentenceTrace, "sentence")
        if len({trace.text for trace in traces}) > 1:
            raise InputError("That file holds several texts. Open a trace of one text.")
    except InputError as error:
        view.error = str(error)
        return [view.html(), gr.skip(), gr.skip()]
    return opened(view, traces)


def _page(view: SentenceView) -> str:
    return saving.as_page("sentence_export.html", view=view) if view.traces else ""
