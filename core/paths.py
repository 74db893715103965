"""Where shipped files are read from, and where the user's own are written."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries both folders inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
CHECKPOINTS = _ROOT / "checkpoints"


def cache_folder() -> Path:
    """Holds only what can be computed again, so it is safe to delete."""
    return Path(os.environ.get("SUBTEXT_CACHE") or platformdirs.user_cache_path("subtext"))


def data_folder() -> Path:
    """Holds the public corpora."""
    return Path(
        os.environ.get("SUBTEXT_DATA") or platformdirs.user_data_path("subtext") / "corpora"
    )
