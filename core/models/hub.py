"""Finds a base model on disk, and asks the Hugging Face Hub only when it is not there."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
from huggingface_hub import constants, snapshot_download
from huggingface_hub.errors import GatedRepoError, LocalEntryNotFoundError

from core.errors import ModelError

log = logging.getLogger(__name__)

PINNED_REVISIONS = {
    "google/flan-t5-large": "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
# No pickles and no code, and none of the copies for other frameworks.
_DESCRIPTION = ["*.json", "*.model", "*.txt"]
_WEIGHTS = "model*.safetensors"
# Some set this to years to mean "no limit", but httpx2 overflows on a wait of over 24 days.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 86_400)


def fetch(name: str, revision: str | None = None, *, weights: bool = True) -> Path:
    """The folder of a model, given a folder or a Hub id. Without `weights` it is a few MB."""
    if Path(name).is_dir():
        return Path(name)
    revision = revision or PINNED_REVISIONS.get(name)
    files = [*_DESCRIPTION, _WEIGHTS] if weights else _DESCRIPTION
    needed = "*.safetensors" if weights else "config.json"
    try:
        with suppress(LocalEntryNotFoundError):
            folder = _snapshot(name, revision, files, local_files_only=True)
            if any(folder.glob(needed)):
                return folder
        log.info("Downloading %s%s. This happens once.", name, "" if weights else "'s config")
        folder = _snapshot(name, revision, files, local_files_only=False)
    except GatedRepoError as error:
        raise ModelError(
            f"{name} is gated. Accept its licence on huggingface.co, then run `hf auth login`."
        ) from error
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise ModelError(
            f"Could not download {name} from huggingface.co ({type(error).__name__}). "
            "Check the name, the network and the free disk space, then try again."
        ) from error
    if weights and not any(folder.glob(needed)):
        raise ModelError(
            f"Could not get safetensors weights for {name}. Check the network and try again."
        )
    return folder


@contextmanager
def offline() -> Iterator[None]:
    """Keeps a library from asking the Hub for what Subtext does not need."""
    was_offline, constants.HF_HUB_OFFLINE = constants.HF_HUB_OFFLINE, True
    try:
        yield
    finally:
        constants.HF_HUB_OFFLINE = was_offline


def _snapshot(name: str, revision: str | None, files: list[str], local_files_only: bool) -> Path:
    return Path(
        snapshot_download(
            name, revision=revision, allow_patterns=files, local_files_only=local_files_only
        )
    )
