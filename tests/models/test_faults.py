import os
import shutil
import subprocess
import sys

import httpx2
import pytest
from huggingface_hub.errors import GatedRepoError

from core.errors import InputError, ModelError
from core.models import device, hub
from core.models.adapter import WEIGHTS
from core.models.checkpoint import Checkpoint
from core.models.shelf import Shelf
from core.models.store import remembered


def test_a_model_that_cannot_be_downloaded_gets_one_line():
    with (
        hub.offline(),
        pytest.raises(ModelError, match="Could not download nobody/nothing") as caught,
    ):
        hub.fetch("nobody/nothing")
    assert "\n" not in str(caught.value)


def test_a_gated_model_says_how_to_get_access(monkeypatch):
    def refuse(*_, **__):
        response = httpx2.Response(401, request=httpx2.Request("GET", "http://127.0.0.1"))
        raise GatedRepoError("Access is restricted.", response=response)

    monkeypatch.setattr(hub, "_snapshot", refuse)
    with pytest.raises(ModelError, match=r"someone/model is gated.*hf auth login"):
        hub.fetch("someone/model")


def test_a_folder_that_is_no_checkpoint_or_of_another_role_is_named(tmp_path, tiny_checkpoints):
    with pytest.raises(ModelError, match="not a Subtext checkpoint"):
        Checkpoint.open("polarity", tmp_path)
    with pytest.raises(ModelError, match="reasoner checkpoint, not a polarity one"):
        Checkpoint.open("polarity", tiny_checkpoints["reasoner"])


@pytest.mark.parametrize("content", [b"", b"cut short", None])
def test_damaged_weights_say_what_to_do(tmp_path, tiny_checkpoints, content):
    folder = shutil.copytree(tiny_checkpoints["polarity"], tmp_path / "polarity")
    (folder / WEIGHTS).unlink()
    if content is not None:
        (folder / WEIGHTS).write_bytes(content)
    with pytest.raises(ModelError, match="Restore that folder"):
        _ = Shelf({"polarity": folder}).polarity


def test_an_interrupted_conversion_recovers_and_a_damaged_one_is_named(
    tmp_path, monkeypatch, tiny_checkpoints
):
    monkeypatch.setenv("SUBTEXT_CACHE", str(tmp_path))
    name = f"reasoner-{Checkpoint.open('reasoner', tiny_checkpoints['reasoner']).fingerprint}"
    (tmp_path / "int8" / f"{name}.partial").mkdir(parents=True)
    (tmp_path / "int8" / f"{name}.partial" / "model.bin").write_bytes(b"half")
    assert len(Shelf(tiny_checkpoints).reasoner.generate(["hello"], max_tokens=3, count=2)[0]) == 2

    weights = tmp_path / "int8" / name / "model.bin"
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(ModelError, match=f"{name}.*delete it"):
        _ = Shelf(tiny_checkpoints).reasoner


def test_the_store_computes_each_prompt_once_and_names_its_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("SUBTEXT_CACHE", str(tmp_path))
    asked = []

    def shout(prompts):
        asked.extend(prompts)
        return [prompt.upper().encode() for prompt in prompts]

    assert remembered("m", ["a", "b", "a"], shout) == [b"A", b"B", b"A"]
    assert remembered("m", ["b", "c"], shout) == [b"B", b"C"]
    assert asked == ["a", "b", "c"]
    (tmp_path / "answers.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(ModelError, match="Delete it"):
        remembered("m", ["a"], shout)


@pytest.mark.parametrize(("name", "value"), [("DEVICE", "gpu"), ("PRECISION", "fp16")])
def test_an_unknown_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"SUBTEXT_{name}", value)
    with pytest.raises(InputError, match=f'SUBTEXT_{name} is "{value}"'):
        device.dtype()


def test_a_cache_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SUBTEXT_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.raises(InputError, match="Cannot write"):
        remembered("m", ["a"], list)


def test_a_hub_timeout_of_years_still_reaches_the_hub(server, tmp_path):
    settings = {"HF_ENDPOINT": f"http://{server.host}", "HF_HUB_ETAG_TIMEOUT": "1500000000"}
    script = (
        "import huggingface_hub as h, core.models.hub; "
        "h.hf_hub_download('someone/model', 'config.json')"
    )
    result = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | settings | {"HF_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert "501" in result.stderr
