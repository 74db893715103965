"""Traces in and out of the app. Downloads are made in the browser, so the server keeps no file."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import gradio as gr
from markupsafe import Markup
from plotly.offline import get_plotlyjs
from pydantic import BaseModel, TypeAdapter, ValidationError

from core.data import files
from core.errors import InputError
from core.paths import ASSETS
from core.ui import markup
from core.ui.panel import QUIET


def download_button(label: str, name: str, inputs: Any, content: Callable[..., str]) -> None:
    """`content` makes the file from `inputs`. If it is empty, there is nothing to save yet."""
    carrier = gr.JSON(visible=False)

    def prepare(*values: object) -> dict[str, str]:
        if not (text := content(*values)):
            gr.Info("There is nothing to save yet.")
        return {"name": name, "text": text}

    gr.Button(label, size="sm", scale=0, min_width=130).click(
        prepare, inputs, carrier, **QUIET
    ).success(None, carrier, js="(file) => { if (file.text) subtextDownload(file); }")


def as_json(traces: Sequence[BaseModel]) -> str:
    """One trace is an object, as the command line prints it, and several are a list."""
    dumped = [trace.model_dump(mode="json") for trace in traces]
    if not dumped:
        return ""
    return json.dumps(dumped if len(dumped) > 1 else dumped[0], ensure_ascii=False, indent=1)


def as_page(template: str, **values: object) -> str:
    """A page that needs no server and no network."""
    ours = {name: (ASSETS / "ui" / name).read_text("utf-8") for name in ("styles.css", "page.js")}
    return markup.render(
        template,
        styles=Markup(ours["styles.css"]),
        scripts=[Markup(get_plotlyjs()), Markup(ours["page.js"])],
        **values,
    )


def uploaded_text(path: str) -> str:
    """The upload is deleted once read, so that no other visitor can ask for it."""
    try:
        return files.read_text(Path(path))
    finally:
        Path(path).unlink(missing_ok=True)


def read_traces[Trace: BaseModel](text: str, kind: type[Trace], tab: str) -> list[Trace]:
    """What the app saved, or what the command line printed."""
    adapter: TypeAdapter[list[Trace]] = TypeAdapter(list[kind])  # type: ignore[valid-type]
    text = text.strip()
    for listed in (text, f"[{text}]", f"[{','.join(filter(str.strip, text.split(chr(10))))}]"):
        with suppress(ValidationError):
            if traces := adapter.validate_json(listed):
                return traces
    raise InputError(f"That file is not a {tab} trace that this version of Subtext can open.")
