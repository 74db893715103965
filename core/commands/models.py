"""The options that choose the models, shared by every command that runs them."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from core.api import Subtext


def _open(
    checkpoint: Annotated[
        list[Path] | None,
        Option(help="A folder from `subtext train`, in place of the shipped one."),
    ] = None,
    bank: Annotated[
        str, Option(help="Examples to retrieve: starter, a dialogue corpus or a labelled file.")
    ] = "starter",
    embedder: Annotated[
        str | None, Option(help="A Sentence-BERT model, by name or folder.")
    ] = None,
) -> "Subtext":
    from core.api import Subtext
    from core.models.shelf import DEFAULT_EMBEDDER

    return Subtext(checkpoint or (), bank=bank, embedder=embedder or DEFAULT_EMBEDDER)


def with_models(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options of `_open`, and passes it the result as its first argument."""
    shared = inspect.signature(_open).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(_open(**{name: arguments.pop(name) for name in shared}), **arguments)

    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in [*own, *shared.values()]}
    return run
