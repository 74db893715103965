"""The Errors tab's controls, wired to each visitor's view and to the tabs that open a trace."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import gradio as gr

from core.api import Subtext
from core.emotion.trace import DialogueTrace
from core.errors import SubtextError
from core.ui import dialogue_tab, saving, sentence_tab
from core.ui.dialogue_view import DialogueView
from core.ui.errors_library import Library
from core.ui.errors_view import ErrorsView
from core.ui.panel import QUIET, Tab, handle_actions, panel, visitor_state
from core.ui.sentence_view import SentenceView

_ACTIONS = (
    *("pick", "compare", "refine", "pick_step", "list_slices", "turn_to", "annotate"),
    *("switch", "set_conventions", "discard", "start", "cancel"),
)
# The button that opened a trace is hidden with its tab, and the page is still scrolled down to it.
_TO_THE_TAB = """() => {
  scrollTo(0, 0);
  document.querySelector("[role=tab][aria-selected=true]")?.focus();
}"""


def build(subtext: Subtext, tabs: gr.Tabs, sentence: Tab, dialogue: Tab, *, is_owner: bool) -> None:
    first = ErrorsView(subtext=subtext, library=Library(is_owner))
    with gr.Tab("Errors", id="errors", render_children=True, elem_id="errors-tab") as tab:
        state = visitor_state(first)
        upload = gr.UploadButton("Run your own file", variant="primary", elem_id="errors-upload")
        html = panel(first.html(), "errors-panel")
        with gr.Row(elem_classes="tools"):
            for kind in ("csv", "jsonl"):
                export = partial(ErrorsView.export, suffix=f".{kind}")
                saving.download_button(f"Export {kind.upper()}", f"rows.{kind}", state, export)

    def open_row(
        view: ErrorsView, sentences: SentenceView, dialogues: DialogueView, event: gr.EventData
    ) -> dict[Any, Any]:
        if event.action != "open":
            return gr.skip()
        try:
            trace, turn = view.trace(str(event.fields["key"]))
        except SubtextError as error:
            view.error = str(error)
            return {html: view.html()}
        if isinstance(trace, DialogueTrace):
            target, values = dialogue, dialogue_tab.opened(dialogues, trace, turn)
        else:
            target, values = sentence, sentence_tab.opened(sentences, [trace])
        return {
            tabs: gr.Tabs(selected=trace.kind),
            **dict(zip(target.outputs, values, strict=True)),
        }

    tab.select(_arrive, state, html, **QUIET)
    upload.upload(_take, [state, upload], html, **QUIET)
    handle_actions(html, state, _ACTIONS)
    html.action(
        open_row,
        [state, sentence.state, dialogue.state],
        [html, tabs, *sentence.outputs, *dialogue.outputs],
        trigger_mode="multiple",
        **QUIET,
    )
    tabs.change(None, js=_TO_THE_TAB)


def _arrive(view: ErrorsView) -> Iterator[str]:
    yield from view.show(view.arrive)


def _take(view: ErrorsView, path: str) -> Iterator[str]:
    yield from view.show(lambda: view.take(path))
