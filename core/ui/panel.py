"""A stretch of the page that the server renders whole, and whose controls send actions back."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import gradio as gr
from pydantic import validate_call

from core.paths import ASSETS
from core.ui.view import View

SHARED_ACTIONS = ("present", "reveal")
# Gradio's own spinner would cover the steps as they come in.
QUIET: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}


class Tab(NamedTuple):
    """What another tab needs to open a trace in this one."""

    state: gr.State
    outputs: list[Any]


def visitor_state(first: View) -> gr.State:
    """Given a dataclass, Gradio would deep-copy its fields at each page load, models and all."""
    state = gr.State()
    # Given to the constructor, a function would also reset the state once the page has loaded.
    state.value = lambda: first
    return state


def panel(first_html: str, elem_id: str) -> gr.HTML:
    """Its value goes into the page as it is, so it must come from `markup.render`."""
    return gr.HTML(
        first_html,
        html_template="<div class='panel'></div>",
        js_on_load=(ASSETS / "ui" / "panel.js").read_text("utf-8"),
        apply_default_css=False,
        elem_id=elem_id,
    )


def handle_actions(html: gr.HTML, state: gr.State, actions: Collection[str]) -> None:
    """A control names one of the view's methods in `data-action`, and its fields are arguments."""

    def act(view: View, event: gr.EventData) -> Iterator[str]:
        if event.action in actions or event.action in SHARED_ACTIONS:
            method = validate_call(getattr(view, event.action))
            yield from view.show(lambda: method(**event.fields))

    html.action(act, state, html, trigger_mode="multiple", **QUIET)
