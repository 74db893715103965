"""Processes, seeds, the dry run and the messages of `subtext train`."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from statistics import mean, stdev

import pytest
import torch
import transformers

from core.models import device
from core.models.checkpoint import MANIFEST, read_manifest
from core.training import hardware, loop, output, seq2seq
from core.training.running import Training
from tests.training.helpers import adapter

ROOT = Path(__file__).parents[2]


@pytest.fixture
def llama(tiny_bases, tmp_path):
    """Llama-2-7B's shape, which is the config's default, without any weights."""
    transformers.LlamaConfig().save_pretrained(tmp_path / "llama")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bases["causal"])
    tokenizer.save_pretrained(tmp_path / "llama")
    return tmp_path / "llama"


def test_two_processes_reach_the_weights_of_one(train, arguments):
    options = ["--no-warm-up", "--epochs", 1]
    alone = Path(train("mgerc", *options, "--accumulation", 2))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launcher += ["--master-addr=127.0.0.1", f"--master-port={port}", ROOT / "train.py"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
    done = subprocess.run(
        [*launcher, *arguments("mgerc", *options, "--out", "pair")[1:]],
        env=os.environ | loopback | {"SUBTEXT_DEVICE": "cpu"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (done.returncode, done.stdout.splitlines()) == (0, ["pair"]), done.stderr
    assert done.stderr.count("Preparing the steps of") == 2
    assert read_manifest(Path("pair")).training["processes"] == 2
    assert not (alone / "work" / "warmup").exists()
    torch.testing.assert_close(adapter(Path("pair")), adapter(alone), atol=1e-3, rtol=0)


def test_seeds_report_their_mean_and_spread(train):
    lines = train("warmup", "--seed", 3, "--seeds", 2, "--epochs", 1).splitlines()
    folders = [Path("runs", "warmup", f"seed-{seed}") for seed in (3, 4)]
    losses = [read_manifest(folder).training["dev_loss"] for folder in folders]
    assert losses[0] != losses[1]
    assert lines == [*map(str, folders), f"dev_loss: {mean(losses):.4f} ± {stdev(losses):.4f}"]
    assert json.loads(Path("runs/warmup/seeds.json").read_text())["dev_loss"]["values"] == losses


@pytest.mark.parametrize(
    ("method", "trained", "memory"),
    [
        ("lora", "24,510,464", "14.9"),
        ("qlora", "24,510,464", "5.3"),
        ("full", "6,738,415,616", "108.9"),
    ],
)
def test_a_dry_run_needs_no_weights(train, llama, monkeypatch, method, trained, memory):
    monkeypatch.setenv("SUBTEXT_PRECISION", "bf16")
    report = train("mgerc", "--base", llama, "--method", method, "--dry-run")
    assert f"Parameters: 6,738,415,616, with {trained} to train" in report
    assert f"about {memory} GB" in report
    assert "4 meld dialogues" in report
    assert not Path("runs").exists()


def test_mgerc_has_the_papers_rates(tiny_bases, tiny_corpora, tmp_path):
    given = {"base": str(tiny_bases["causal"]), "out": tmp_path}
    runs = [Training("mgerc", method=method, **given).settings for method in ("lora", "full")]
    assert [(run.rank, run.learning_rate) for run in runs] == [(16, 2e-4), (16, 2e-5)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["reasoner", "--alpha", 1], "--alpha does not apply to reasoner"),
        (["mgerc", "--corpus", "iemocap"], "'meld', 'emorynlp' or 'dailydialog'"),
        (["mgerc", "--top-k", 9], "top_k"),
        (["tpisa"], "--endpoint"),
        (["emotion", "--data", "none.csv"], "Cannot read none.csv"),
    ],
)
def test_bad_settings_exit_2_before_anything_is_written(train, options, cause):
    assert cause in train(*options, code=2)
    assert not Path("runs").exists()


def test_int8_on_an_accelerator_is_refused_before_any_work(train, monkeypatch):
    monkeypatch.setattr(device, "device", lambda: torch.device("mps"))
    assert "is for a CPU" in train("emotion", "--method", "int8", "--dry-run", code=2)


def test_a_start_that_would_be_ignored_is_refused(train, tiny_checkpoints):
    start = tiny_checkpoints["emotion"]
    assert "not from an emotion" in train("mgerc", "--checkpoint", start, code=2)
    both = ["--checkpoint", start, "--checkpoint", start / "work" / "emotion" / "work" / "warmup"]
    assert "only one of the two" in train("emotion", *both, code=2)


def test_a_model_with_code_of_its_own_is_refused(train, tmp_path):
    config = {"model_type": "chatglm", "auto_map": {"AutoConfig": "configuration.ChatGLMConfig"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert "code is never run" in train("mgerc", "--base", tmp_path, code=2)


def test_shipped_checkpoints_are_replaced_only_when_asked(train, tmp_path, monkeypatch):
    monkeypatch.setattr(output, "CHECKPOINTS", tmp_path / "checkpoints")
    shipped = tmp_path / "checkpoints" / "reasoner"
    shipped.mkdir(parents=True)
    (shipped / MANIFEST).write_text("shipped")
    assert "shipped checkpoints" in train("reasoner", "--out", shipped, code=2)
    assert [path.read_text() for path in shipped.iterdir()] == ["shipped"]
    train("reasoner", "--out", shipped, "--overwrite", "--epochs", 1)
    assert read_manifest(shipped).role == "reasoner"


def test_a_missing_gpu_is_named(train, llama, monkeypatch):
    monkeypatch.setattr(device, "device", lambda: torch.device("cpu"))
    monkeypatch.delenv("SUBTEXT_DEVICE", raising=False)
    assert "6.7 billion parameters, and torch finds no GPU" in train(
        "mgerc", "--base", llama, code=1
    )


def test_running_out_of_memory_says_what_to_change(train, monkeypatch):
    def fit(*_):
        raise torch.OutOfMemoryError("CUDA out of memory.\nTried to allocate 2 GiB.")

    monkeypatch.setattr(loop, "fit", fit)
    message = train("warmup", "--gradient-checkpointing", code=1)
    assert message.startswith(
        "subtext: Out of memory. Try --method qlora, --batch-tokens below 512"
    )


@pytest.mark.parametrize(
    ("has_bf16", "usual", "for_t5"),
    [(True, torch.bfloat16, torch.bfloat16), (False, torch.float16, torch.float32)],
)
def test_a_gpu_without_bf16_trains_in_fp16(monkeypatch, has_bf16, usual, for_t5):
    monkeypatch.setenv("SUBTEXT_DEVICE", "cuda")
    monkeypatch.delenv("SUBTEXT_PRECISION", raising=False)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: has_bf16)
    assert (hardware.precision(), seq2seq.ARCHITECTURE.precision) == (usual, for_t5)
