"""The first of a recipe's two stages, which can be given ready-made with `--checkpoint`."""

from collections.abc import Callable

from core.errors import InputError
from core.models.checkpoint import MANIFEST, Checkpoint
from core.models.shelf import Shelf
from core.training import output
from core.training.settings import Settings


def given(role: str, settings: Settings) -> Checkpoint | None:
    if role not in settings.needs:
        return None
    start = Shelf(settings.needs).checkpoint(role)
    base, rank = start.manifest.base, start.manifest.training.get("rank")
    is_full = start.manifest.training.get("method") == "full"
    fits = is_full == (settings.method == "full") and (is_full or rank == settings.rank)
    if base != settings.base or not fits:
        how = "--method full" if is_full else f"an adapter of --rank {rank}"
        raise InputError(f"The {role} in {start.folder} fits only --base {base} with {how}.")
    return start


def first(role: str, settings: Settings, teach: Callable[[Settings], Checkpoint]) -> Checkpoint:
    """The one that was given, the one that this run has finished, or a new one."""
    if start := given(role, settings):
        return start
    out = output.work_folder(settings) / role
    if (out / MANIFEST).is_file():
        return Checkpoint.open(role, out)
    shared = settings.model_dump(include=Settings.model_fields.keys() - {"needs"})
    return teach(Settings.model_validate(shared | {"out": out}))
