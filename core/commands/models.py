"""The options that choose the models, shared by every command that runs them."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from core.errors import InputError
lazy from core.api import Subtext
lazy from core.models.endpoint import Endpoint
lazy from core.models.shelf import DEFAULT_EMBEDDER
lazy from core.sentiment.endpoint_reasoner import EndpointReasoner
lazy from core.sentiment.reasoner import Reasoner

Embedder = Annotated[str | None, Option(help="A Sentence-BERT model, by name or folder.")]
EndpointUrl = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="Sends sentences to this OpenAI-compatible server for their targets, aspects and "
        "opinions. Its key is read from SUBTEXT_API_KEY.",
    ),
]
EndpointModel = Annotated[
    str | None, Option(metavar="NAME", help="The model to ask at the endpoint.")
]
ENDPOINT_TIMEOUT = Option(
    metavar="SECONDS", min=1, max=3600, help="How long to wait for each reply."
)


def _open(
    checkpoint: Annotated[
        list[Path] | None,
        Option(help="A folder from `subtext train`, in place of the shipped one."),
    ] = None,
    bank: Annotated[
        str, Option(help="Examples to retrieve: starter, a dialogue corpus or a labelled file.")
    ] = "starter",
    embedder: Embedder = None,
    comet: Annotated[
        str | None, Option(help="A COMET-BART, by name or folder, to write the commonsense.")
    ] = None,
    endpoint: EndpointUrl = None,
    endpoint_model: EndpointModel = None,
    endpoint_timeout: Annotated[int, ENDPOINT_TIMEOUT] = 60,
) -> "Subtext":
    return Subtext(
        checkpoint or (),
        bank=bank,
        embedder=embedder or DEFAULT_EMBEDDER,
        comet=comet,
        reasoner=_endpoint_reasoner(endpoint, endpoint_model, endpoint_timeout),
    )


def _endpoint_reasoner(url: str | None, model: str | None, timeout: int) -> "Reasoner | None":
    if url is None and model is None:
        return None
    if url is None or model is None:
        raise InputError("--endpoint and --endpoint-model go together. Give both, or neither.")
    return EndpointReasoner(Endpoint(url, model, timeout=timeout))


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
