"""Starts the app, with every setting that could let data out stated explicitly."""

import logging
import secrets
import threading
from importlib.resources import files

import gradio as gr
from starlette.responses import FileResponse
from starlette.routing import Route

from core.api import Subtext
from core.data.limits import MAX_FILE_BYTES
from core.errors import InputError
from core.paths import ASSETS
from core.ui import page

log = logging.getLogger(__name__)

_VISITORS = 200


def launch(
    subtext: Subtext, *, host: str, port: int | None, share: bool, password: str | None
) -> None:
    """Serves until interrupted. The page is up while the sentence models load behind it."""
    subtext.shelf.fetch_bases()
    blocks = start(subtext, host=host, port=port, share=share, password=password)
    log.info("Subtext is running at %s", blocks.local_url)
    if share:
        log.info("Public link: %s", blocks.share_url or "could not be opened")
    if not password and (share or host != "127.0.0.1"):
        log.warning("Anyone who can reach it can use it. --password keeps them out.")
    threading.Thread(target=page.warm_up, args=[subtext.sentiment.load], daemon=True).start()
    blocks.block_thread()


def start(
    subtext: Subtext,
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    share: bool = False,
    password: str | None = None,
) -> gr.Blocks:
    def signs_in(_name: str, typed: str) -> bool:
        return secrets.compare_digest(typed.encode(), str(password).encode())

    plotly_js = str(files("plotly") / "package_data" / "plotly.min.js")
    blocks = page.build(subtext, is_owner=host == "127.0.0.1" and not share)
    try:
        blocks.launch(
            server_name=host,
            server_port=port,
            share=share,
            auth=signs_in if password else None,
            ssr_mode=False,
            mcp_server=False,
            run_history=False,
            enable_monitoring=False,
            footer_links=[],
            max_file_size=MAX_FILE_BYTES,
            max_threads=100,
            state_session_capacity=_VISITORS,
            app_kwargs={"routes": [Route("/plotly.js", lambda _: FileResponse(plotly_js))]},
            theme=_theme(),
            css_paths=[ASSETS / "ui" / "gradio.css"],
            head=_head(),
            quiet=True,
            prevent_thread_lock=True,
        )
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port or 'from 7860'}: it is in use or not allowed. "
            "Choose another with --port."
        ) from error
    return blocks


def _theme() -> gr.Theme:
    """Its font comes with Gradio, so the page asks no other host for one."""
    font = gr.themes.LocalFont("Source Sans Pro", weights=(400, 700))
    return gr.themes.Default(
        primary_hue="indigo", neutral_hue="slate", radius_size="lg", font=[font, "sans-serif"]
    )


def _head() -> str:
    """Gradio would rewrite the selectors of a stylesheet given as `css`, so the panels' go here."""
    styles, errors, script = (
        (ASSETS / "ui" / name).read_text("utf-8")
        for name in ("styles.css", "errors.css", "page.js")
    )
    return (
        f"<style>{styles}{errors}</style><script>{script}</script>"
        "<script src='plotly.js' onload='subtextDraw(document)' async></script>"
    )
