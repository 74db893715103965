import json

import pytest

from core.errors import InputError
from core.models.adapter import WEIGHTS
from core.training import seq2seq
from core.training.settings import Settings

PAIRS = [seq2seq.Pair(f"row {number}", f"answer {number % 3}") for number in range(48)]


@pytest.fixture
def settings(tiny_bases, tmp_path):
    return Settings(
        base=str(tiny_bases["seq2seq"]), out=tmp_path, learning_rate=1e-2, batch_tokens=32
    )


def weights_after(settings):
    return (seq2seq.teach("reasoner", PAIRS, PAIRS[:2], settings).folder / WEIGHTS).read_bytes()


def test_a_killed_run_resumes_to_the_same_weights(settings, monkeypatch):
    uninterrupted = weights_after(settings.model_copy(update={"out": settings.out / "whole"}))
    collate, calls = seq2seq._collate, []

    def dies_at_the_tenth_batch(*arguments, **keywords):
        calls.append(None)
        if len(calls) == 10:
            raise KeyboardInterrupt
        return collate(*arguments, **keywords)

    monkeypatch.setattr(seq2seq, "_collate", dies_at_the_tenth_batch)
    with pytest.raises(KeyboardInterrupt):
        weights_after(settings)
    assert list(settings.out.glob("work/train/checkpoint-*"))
    assert weights_after(settings) == uninterrupted


def test_a_run_does_not_resume_under_other_settings(settings):
    weights_after(settings)
    with pytest.raises(InputError, match="other settings"):
        weights_after(settings.model_copy(update={"seed": 1}))


def test_the_best_save_is_the_one_with_the_lowest_dev_loss(settings):
    # Dev contradicts train, so its loss turns upwards before the end.
    train, dev = [seq2seq.Pair("row", "good")] * 48, [seq2seq.Pair("row", "terrible awful")]
    settings = settings.model_copy(update={"keep_best": True, "epochs": 2})
    results = seq2seq.teach("reasoner", train, dev, settings).manifest.training
    states = [
        json.loads(path.read_text()) for path in settings.out.glob("work/*/*/trainer_state.json")
    ]
    last = max(states, key=lambda state: state["global_step"])
    loss, step = min((e["eval_loss"], e["step"]) for e in last["log_history"] if "eval_loss" in e)
    assert results["kept_step"] == step < last["global_step"]
    assert results["dev_loss"] == pytest.approx(loss)
