"""The whole page."""

import logging
from collections.abc import Callable
from functools import partial

import gradio as gr

from core.api import Subtext
from core.errors import SubtextError
from core.ui import dialogue_tab, errors_tab, markup, sentence_tab
from core.ui.panel import QUIET

log = logging.getLogger(__name__)

_HOUR = 3600


def build(subtext: Subtext, *, is_owner: bool = False) -> gr.Blocks:
    """`is_owner` says that every visitor is the person who started the app."""
    with gr.Blocks(
        title="Subtext", analytics_enabled=False, fill_width=True, delete_cache=(_HOUR, _HOUR)
    ) as page:
        gr.HTML(
            markup.render("header.html", host=subtext.sentiment.reasoner.host),
            apply_default_css=False,
        )
        with gr.Tabs() as tabs:
            with gr.Tab("Sentence", id="sentence", render_children=True):
                sentences = sentence_tab.build(subtext.sentiment)
            with gr.Tab("Dialogue", id="dialogue", render_children=True) as dialogue:
                dialogues = dialogue_tab.build(subtext.emotion)
            errors_tab.build(subtext, tabs, sentences, dialogues, is_owner=is_owner)
        gr.HTML(markup.render("footer.html", subtext=subtext), apply_default_css=False)
        dialogue.select(partial(warm_up, subtext.emotion.load), **QUIET)
    # The shelf's lock serialises the models, so that clicks which need none never wait for them.
    return page.queue(default_concurrency_limit=None)


def warm_up(load: Callable[[], None]) -> None:
    """A failure is only logged here. The page reports it when the model is asked for."""
    try:
        load()
    except SubtextError as error:
        log.warning("%s", error)
