import importlib
import os
import threading
from pathlib import Path

import pytest
from hypothesis import settings

from tests.mock_endpoint import MockServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests leave the user's cache alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUBTEXT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def real_corpora(monkeypatch):
    folder = Path(os.environ.get("SUBTEXT_DATA", SHARED_DATA))
    if not (folder / "meld").is_dir():
        pytest.skip("needs the corpora: run `subtext data fetch` and set SUBTEXT_DATA")
    monkeypatch.setenv("SUBTEXT_DATA", str(folder))


@pytest.fixture(scope="session")
def tiny_bases(tmp_path_factory):
    from tests import tiny

    return tiny.build_bases(tmp_path_factory.mktemp("bases"))


@pytest.fixture(scope="session")
def invented_corpora(tmp_path_factory):
    from tests import tiny

    return tiny.build_corpora(tmp_path_factory.mktemp("corpora"))


@pytest.fixture
def tiny_corpora(invented_corpora, monkeypatch):
    monkeypatch.setenv("SUBTEXT_DATA", str(invented_corpora))
    return invented_corpora


@pytest.fixture
def server():
    with MockServer() as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


@pytest.fixture
def fp32(monkeypatch):
    """Exact comparisons need more digits than bf16 has."""
    monkeypatch.setenv("SUBTEXT_PRECISION", "fp32")


@pytest.fixture(scope="session")
def tiny_checkpoints(tiny_bases, invented_corpora, tmp_path_factory):
    """Every recipe, run for a few steps on a tiny base."""
    folder = tmp_path_factory.mktemp("checkpoints")
    bases = {
        "commonsense": "seq2seq",
        "reasoner": "seq2seq",
        "polarity": "masked",
        "emotion": "causal",
    }
    trained = {"embedder": tiny_bases["embedder"]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUBTEXT_DATA", str(invented_corpora))
        for role, base in bases.items():
            recipe = importlib.import_module(f"core.training.recipes.{role}")
            changes = {
                "base": str(tiny_bases[base]),
                "out": folder / role,
                "limit": 16,
                "epochs": 4,
                "learning_rate": 1e-2,
                "needs": dict(trained),
            }
            if role == "polarity":
                # Its rows contradict each other on purpose, so a random model is slow to start.
                changes |= {"epochs": 16, "learning_rate": 3e-3}
            trained[role] = recipe.train(recipe.DEFAULTS.model_copy(update=changes)).folder
    return trained


@pytest.fixture(scope="session")
def tiny_shelf(tiny_checkpoints):
    from core.models.shelf import Shelf

    shelf = Shelf(tiny_checkpoints)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUBTEXT_PRECISION", "fp32")
        assert shelf.polarity and shelf.emotion
    return shelf


@pytest.fixture(scope="session")
def shipped():
    """Subtext as users get it. Its base models are downloaded on first use."""
    from core.api import Subtext

    return Subtext()


@pytest.fixture(scope="session")
def tiny_subtext(tiny_checkpoints):
    from core.api import Subtext
    from core.models.shelf import ROLES

    folders = [tiny_checkpoints[role] for role in ROLES]
    return Subtext(folders, embedder=str(tiny_checkpoints["embedder"]))
