"""LoRA, QLoRA and full fine-tuning, on Llama and on other families."""

from pathlib import Path

import pytest
import torch
import transformers

from core.models import loading
from core.models.adapter import WEIGHTS
from core.models.batching import IGNORED
from core.models.causal import CausalModel, load_causal
from core.models.checkpoint import Checkpoint
from core.models.packer import PACKED_FAMILIES, Packer
from core.models.trees import Branch, Tree
from core.training import causal, loop, output, trainee
from core.training.emotion_trees import balanced
from core.training.settings import Settings
from tests.tiny import SIZES
from tests.training.helpers import loss_falls

WORDS = ["joy", "anger"]
TREE = Tree(
    ["Start", " the tent", " was wet"],
    [Branch(3, " so", " anger"), Branch(2, "\nA: feels", " joy"), Branch(1, " and", " joy")],
)


@pytest.fixture
def settings(tiny_bases, tmp_path, fp32):
    return Settings(base=str(tiny_bases["causal"]), out=tmp_path / "out", learning_rate=1e-2)


@pytest.fixture
def tokenizer(tiny_bases):
    return loading.load_tokenizer(tiny_bases["causal"])


def random_model(family, tokenizer):
    torch.manual_seed(0)
    heads = {"num_attention_heads": 4, "num_key_value_heads": 4}
    sizes = SIZES | {"vocab_size": len(tokenizer), "pad_token_id": 1, "eos_token_id": 2}
    config = transformers.AutoConfig.for_model(family, **sizes, **heads, initializer_range=0.2)
    return transformers.AutoModelForCausalLM.from_config(config).eval()


def gradients(model, tokenizer):
    lesson = causal.lesson(model.train(), Packer(tokenizer), [TREE], [])
    model.zero_grad()
    lesson.learner(**lesson.collate(lesson.train)).backward()
    return torch.cat([p.grad.flatten() for p in model.parameters() if p.requires_grad])


@pytest.mark.parametrize("family", [*PACKED_FAMILIES, "bloom", "mamba", "phi"])
def test_every_family_answers_a_branch_as_its_prompt_alone(family, tokenizer, monkeypatch):
    monkeypatch.setattr("core.models.causal._GROUP_TOKENS", 3)
    model = random_model(family, tokenizer)
    ids = [tokenizer.encode(f" {word}", add_special_tokens=False)[0] for word in WORDS]
    reader = CausalModel(family, model, tokenizer)
    (shares,), (texts,) = reader.choose([TREE], WORDS), reader.complete([TREE], ")", 2)
    for branch, answer, text in zip(TREE.branches, shares, texts, strict=True):
        prompt = tokenizer.encode(TREE.prompt(branch))
        first = model(torch.tensor([prompt])).logits[0, -1]
        second = model(torch.tensor([[*prompt, first.argmax()]])).logits[0, -1]
        assert list(answer.values()) == pytest.approx(first[ids].softmax(-1).tolist(), abs=1e-4)
        alone = tokenizer.decode([first.argmax(), second.argmax()], skip_special_tokens=True)
        assert text == alone.partition(")")[0].strip()


@pytest.mark.parametrize("family", PACKED_FAMILIES)
def test_a_packed_row_gives_the_gradients_of_its_prompts_alone(family, tokenizer, monkeypatch):
    monkeypatch.setattr("core.models.attention._RUN_TOKENS", 3)
    packed, plain = random_model(family, tokenizer), random_model(family, tokenizer)
    lesson = causal.lesson(packed, Packer(tokenizer), [TREE, Tree(["Go"], [TREE.branches[2]])], [])
    lesson.learner(**lesson.collate(lesson.train)).backward()
    prompts = [*map(TREE.prompt, TREE.branches), "Go and"]
    for prompt, branch in zip(prompts, [*TREE.branches, TREE.branches[2]], strict=True):
        ids = torch.tensor([tokenizer.encode(prompt + branch.answer)])
        labels = ids.clone()
        labels[:, : len(tokenizer.encode(prompt))] = IGNORED
        (plain(ids, labels=labels).loss / causal._ANSWERS_PER_BATCH).backward()
    for found, wanted in zip(packed.parameters(), plain.parameters(), strict=True):
        torch.testing.assert_close(found.grad, wanted.grad, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("family", ["gpt2", "bloom", "mamba"])
def test_other_families_learn_and_load(family, settings, tokenizer, tmp_path):
    random_model(family, tokenizer).save_pretrained(tmp_path / family)
    tokenizer.save_pretrained(tmp_path / family)
    settings = settings.model_copy(update={"base": str(tmp_path / family), "epochs": 12})
    model = trainee.load(settings, causal.ARCHITECTURE)
    lesson = causal.lesson(model, Packer(tokenizer), [TREE], [TREE])
    saved = output.save(model, "emotion", settings, loop.fit(lesson, settings, torch.float32))
    assert loss_falls(saved.folder)
    (shares,) = load_causal(saved).choose([TREE], WORDS)
    assert [max(each, key=each.get) for each in shares] == ["anger", "joy", "joy"]


def test_int8_gives_the_gradients_of_lora(settings, tokenizer):
    plain, rounded = (
        trainee.load(settings.model_copy(update={"method": method}), causal.ARCHITECTURE)
        for method in ("lora", "int8")
    )
    assert torch.int8 in {buffer.dtype for buffer in rounded.buffers()}
    with torch.compiler.set_stance("force_eager"):
        wanted, found = gradients(plain, tokenizer), gradients(rounded, tokenizer)
    assert (found - wanted).norm() < 0.1 * wanted.norm()


def test_qlora_is_nf4_and_an_eval_pass_leaves_its_gradients_right(settings, tokenizer):
    model = trainee.load(settings.model_copy(update={"method": "qlora"}), causal.ARCHITECTURE)
    attention = model.get_decoder().layers[0].self_attn
    assert attention.q_proj.base_layer.weight.quant_state.quant_type == "nf4"
    before = gradients(model, tokenizer)
    with torch.no_grad():
        model.eval()(input_ids=torch.tensor([[0, 5, 6]]))
    assert before.norm() > 0.1
    torch.testing.assert_close(gradients(model, tokenizer), before)


def test_gradient_checkpointing_changes_no_gradient(settings, tokenizer):
    plain = trainee.load(settings, causal.ARCHITECTURE)
    frugal = settings.model_copy(update={"gradient_checkpointing": True})
    checkpointed = trainee.load(frugal, causal.ARCHITECTURE)
    assert checkpointed.is_activation_checkpointing
    torch.testing.assert_close(gradients(checkpointed, tokenizer), gradients(plain, tokenizer))


def test_rare_labels_are_weighed_up_and_the_total_weight_stays():
    verdicts = [Branch(2 * turn + 1, " feels", " joy") for turn in range(4)]
    forecast = Branch(2, " will feel", " anger", 0.1)
    (tree,) = balanced([Tree([], [*verdicts, Branch(9, " feels", " anger"), forecast])], 0.5)
    weights = [branch.weight for branch in tree.branches]
    assert weights == pytest.approx([5 / 6] * 4 + [10 / 6, 0.1])


def test_a_full_fine_tune_is_a_model_folder_of_its_own(train, tiny_bases):
    folder = Path(train("mgerc", "--method", "full"))
    assert loss_falls(folder)
    checkpoint = Checkpoint.open("emotion", folder)
    assert checkpoint.base_folder() == folder
    assert not (folder / WEIGHTS).exists()
    base = transformers.AutoModelForCausalLM.from_pretrained(tiny_bases["causal"])
    moved = load_causal(checkpoint)._head.weight - base.lm_head.weight
    assert moved.abs().mean() > 0.01
