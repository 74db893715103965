"""The `subtext` command. Results go to standard output, everything else to standard error."""

import gc
import io
import logging
import sys

import typer

from core.commands import corpora, reading, runs, serving, training
from core.errors import InputError, SubtextError

app = typer.Typer(
    help="Shows how a model reads what a sentence or a dialogue implies.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command("app")(serving.serve)
app.command()(reading.sentence)
app.command()(reading.dialogue)
app.command()(runs.batch)
app.command()(runs.evaluate)
app.command()(runs.pack)
app.command()(training.train)
app.add_typer(corpora.app, name="data")


def main(arguments: list[str] | None = None) -> None:
    """Exits 2 on bad input and 1 when a model is at fault, each with one line."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # torch and transformers make a million objects as they load, none of which is garbage.
    gc.set_threshold(100_000)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("core").setLevel(logging.INFO)
    try:
        sys.exit(app(arguments or ["--help"], prog_name="subtext", standalone_mode=False))
    except typer.TyperException as error:
        _fail(error.format_message(), 2)
    except SubtextError as error:
        _fail(str(error), 2 if isinstance(error, InputError) else 1)


def _fail(message: str, code: int) -> None:
    print(f"subtext: {' '.join(message.splitlines())}", file=sys.stderr)
    sys.exit(code)
