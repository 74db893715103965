"""`subtext data`."""

import logging
from typing import Annotated

import typer

lazy from core.data.fetch import fetch as download

log = logging.getLogger(__name__)
app = typer.Typer(help="The public corpora.", rich_markup_mode=None)


@app.command()
def fetch(
    corpus: Annotated[str | None, typer.Argument(help="One corpus. Left out, all of them.")] = None,
) -> None:
    """Downloads corpora into the data folder, which SUBTEXT_DATA overrides."""
    download(corpus, log.info)
