"""`subtext app`."""

from typing import Annotated

from typer import Option

from core.commands.models import with_models
lazy from core.api import Subtext
lazy from core.ui.server import launch


@with_models
def serve(
    subtext: "Subtext",
    port: Annotated[
        int | None, Option(min=1, max=65535, help="[default: the first free one from 7860]")
    ] = None,
    host: Annotated[str, Option(help="0.0.0.0 lets others on your network in.")] = "127.0.0.1",
    share: Annotated[
        bool, Option("--share", help="Open a public link, relayed by Gradio's servers.")
    ] = False,
    password: Annotated[
        str | None,
        Option(envvar="SUBTEXT_PASSWORD", help="Visitors sign in with this, under any name."),
    ] = None,
) -> None:
    """Starts the app."""
    launch(subtext, host=host, port=port, share=share, password=password)
