import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import ModelError
from core.models import trunks
from core.models.batching import by_length
from core.models.causal import CausalModel
from core.models.trees import Branch, Tree

WORDS = ["joy", "anger", "fear"]
pieces = st.lists(
    st.sampled_from([" the tent", " was", " wet", "\nA:", " rain!"]), min_size=1, max_size=3
).map("".join)


@st.composite
def trees(draw):
    trunk = ["Start", *draw(st.lists(pieces, max_size=5))]
    branch = st.builds(Branch, st.integers(1, len(trunk)), pieces)
    return Tree(trunk, draw(st.lists(branch, min_size=1, max_size=4)))


def run_alone(model, prompt):
    return model._tokenizer(prompt, return_tensors="pt")


@settings(max_examples=25)
@given(st.lists(trees(), min_size=1, max_size=3))
def test_a_branch_scores_as_its_prompt_does_alone(tiny_shelf, forest):
    model = tiny_shelf.emotion
    ids = [model._tokenizer.encode(f" {word}", add_special_tokens=False)[0] for word in WORDS]
    for tree, answers in zip(forest, model.choose(forest, WORDS), strict=True):
        for branch, answer in zip(tree.branches, answers, strict=True):
            logits = model._model(**run_alone(model, tree.prompt(branch))).logits[0, -1, ids]
            assert list(answer.values()) == pytest.approx(logits.softmax(-1).tolist(), abs=1e-4)


@settings(max_examples=15)
@given(st.lists(trees(), min_size=1, max_size=3))
def test_a_branch_is_completed_as_its_prompt_is_alone(tiny_shelf, forest):
    model = tiny_shelf.emotion
    for tree, answers in zip(forest, model.complete(forest, ")", 4), strict=True):
        for branch, answer in zip(tree.branches, answers, strict=True):
            inputs = run_alone(model, tree.prompt(branch))
            with torch.inference_mode():
                output = model._model.generate(**inputs, max_new_tokens=4, do_sample=False)
            text = model._tokenizer.decode(
                output[0, inputs.input_ids.shape[1] :], skip_special_tokens=True
            )
            assert answer == text.partition(")")[0].strip()


def test_labels_that_cannot_be_told_apart_are_refused(tiny_shelf):
    with pytest.raises(ModelError, match="joy, joy ride"):
        tiny_shelf.emotion.choose([], ["joy", "joy ride", "fear"])


@given(st.lists(st.integers(1, 50)), st.integers(1, 100))
def test_batches_hold_every_row_once_within_the_budget(lengths, budget):
    groups = by_length(lengths, budget)
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    for group in groups:
        assert len(group) == 1 or len(group) * max(lengths[index] for index in group) <= budget


def test_a_remembered_trunk_changes_no_score_and_is_read_once(tiny_shelf, monkeypatch):
    monkeypatch.setattr(trunks, "_PIECE_TOKENS", 4)
    monkeypatch.setattr(trunks, "_KEPT_BYTES", 30_000)
    model, said = tiny_shelf.emotion, ["Start", " the tent was wet", " rain! rain!", " the tent"]
    short, long = (Tree(said[:end], [Branch(end, " was")]) for end in (3, 4))
    fresh, used = (CausalModel("tiny", model._model, model._tokenizer) for _ in range(2))
    used.complete([short], ")", 2)
    assert used.choose([long], WORDS) == fresh.choose([long], WORDS)
    endless = Tree(said * 20, [Branch(80, " was")])
    assert fresh.choose([endless], WORDS) == fresh.choose([endless], WORDS)
    assert 25_000 < sum(piece.nbytes for piece in fresh._trunks._pieces.values()) <= 30_000

    monkeypatch.setattr(trunks, "hidden_states", None)
    assert used.choose([long], WORDS)
