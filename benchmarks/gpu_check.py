"""Checks packing and times training on a random model of Llama-2-7B's shape. Downloads nothing.

python -m benchmarks.gpu_check [--shape tiny] [--dialogues N]
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, NamedTuple

import torch
import typer
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoModelForCausalLM, LlamaConfig, PreTrainedTokenizerFast

from core.data import teaching
from core.emotion import packing, prompts
from core.emotion.conventions import EVERYDAY
from core.errors import ModelError, SubtextError
from core.models import device
from core.models.causal import CausalModel, first_tokens
from core.models.packer import Packer
from core.models.trees import Branch, Tree
from core.training import causal, hardware, loop, trainee
from core.training.recipes import mgerc
from core.training.settings import Settings

SHAPES = {
    "llama-2-7b": {
        "vocab_size": 32000,
        "hidden_size": 4096,
        "intermediate_size": 11008,
        "num_hidden_layers": 32,
        "num_attention_heads": 32,
    },
    "tiny": {
        "vocab_size": 1000,
        "hidden_size": 64,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
    },
}
TOLERANCES = {torch.float32: 1e-4, torch.float16: 0.01, torch.bfloat16: 0.05}
COMPARED_TREES = 4


class Pace(NamedTuple):
    tokens: int
    seconds: float
    peak_memory: str


def main(
    shape: Literal["llama-2-7b", "tiny"] = "llama-2-7b",
    dialogues: Annotated[int, typer.Option(min=1, help="How many to train on.")] = 64,
) -> None:
    """Exits 1 if packed and unpacked scores differ by more than the precision explains."""
    hardware.require_device()
    if shape != "tiny" and device.device().type != "cuda":
        raise ModelError("torch finds no CUDA GPU. --shape tiny tries this check on a CPU.")
    packed = one_pass_a_dialogue(dialogues)
    unpacked = [Tree(tree.trunk, [branch]) for tree in packed for branch in tree.branches]
    tokenizer, precision = trained_tokenizer(unpacked, shape), causal.ARCHITECTURE.precision
    print(f"{shape} on {device.device().type} in {precision}, {len(unpacked)} turns\n")
    print("| method | layout | tokens | tokens/s | turns/s | speed-up | peak GB | score gap |")
    print("| --- " * 8 + "|")
    gaps = []
    with TemporaryDirectory() as folder:
        save_random_model(Path(folder), shape, precision)
        for method in ("lora", "qlora"):
            settings = mgerc.DEFAULTS.model_copy(update={"base": folder, "method": method})
            with hardware.explaining_faults(settings):
                gaps.append(report(settings, tokenizer, packed, unpacked))
    if not all(gap <= TOLERANCES[precision] for gap in gaps):
        raise ModelError(f"Packed scores are off by more than {TOLERANCES[precision]}.")


def report(settings: Settings, tokenizer: Any, packed: list[Tree], unpacked: list[Tree]) -> float:
    model = trainee.load(settings, causal.ARCHITECTURE)
    gap = score_gap(model, tokenizer, packed[:COMPARED_TREES])
    baseline, ours = (train(model, tokenizer, trees, settings) for trees in (unpacked, packed))
    for layout, pace, note in (("per turn", baseline, ""), ("packed", ours, f"{gap:.1e}")):
        print(
            f"| {settings.method} | {layout} | {pace.tokens} | {pace.tokens / pace.seconds:.0f} "
            f"| {len(unpacked) / pace.seconds:.1f} | {baseline.seconds / pace.seconds:.2f} "
            f"| {pace.peak_memory} | {note} |"
        )
    return gap


def one_pass_a_dialogue(count: int) -> list[Tree]:
    """The teaching dialogues, each turn with its topic, an example and its commonsense."""
    inferred = dict(teaching.commonsense())
    examples = [(example, inferred.get(example.text)) for example in teaching.starter_bank()]
    trees = []
    for number, dialogue in enumerate(teaching.dialogues("train")[:count]):
        for block in packing.blocks(dialogue.turns, EVERYDAY.instruction, EVERYDAY.window):
            branches = []
            for index in block.turns:
                turn, example = dialogue.turns[index], examples[number + index]
                asked = prompts.emotion_question(block.letter(index), turn.topic or "", [example])
                branches.append(Branch(block.through(index), asked, f" {turn.label}"))
            trees.append(Tree(block.trunk, branches))
    return trees


def trained_tokenizer(trees: Sequence[Tree], shape: str) -> Any:
    texts = [tree.prompt(branch) + branch.answer for tree in trees for branch in tree.branches]
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(texts, SHAPES[shape]["vocab_size"], 1, show_progress=False)
    return PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer)


def save_random_model(folder: Path, shape: str, precision: torch.dtype) -> None:
    """On disk, because transformers quantises weights only as it loads them."""
    torch.manual_seed(0)
    with device.device():
        model = AutoModelForCausalLM.from_config(LlamaConfig(**SHAPES[shape]), dtype=precision)
    model.save_pretrained(folder)


def score_gap(model: Any, tokenizer: Any, trees: Sequence[Tree]) -> float:
    """The most that a label's probability differs between a branch and its prompt run alone."""
    ids, gaps = first_tokens(Packer(tokenizer), EVERYDAY.labels), []
    with torch.no_grad(), hardware.autocast(causal.ARCHITECTURE.precision):
        answers = CausalModel("random", model.eval(), tokenizer).choose(trees, EVERYDAY.labels)
        for tree, shares in zip(trees, answers, strict=True):
            for branch, packed in zip(tree.branches, shares, strict=True):
                prompt = torch.tensor([tokenizer.encode(tree.prompt(branch))], device=model.device)
                alone = model(input_ids=prompt).logits[0, -1, ids].float().softmax(-1).cpu()
                gaps.append(alone - torch.tensor(list(packed.values())))
    return torch.stack(gaps).abs().max().item()


def train(model: Any, tokenizer: Any, trees: Sequence[Tree], settings: Settings) -> Pace:
    """Bare steps over the trees: the real loop's saves and dev passes would blur the timing."""
    lesson = causal.lesson(model.train(), Packer(tokenizer), trees, [])
    batches = loop.batches(lesson.train, lesson.length, settings)
    optimiser = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=0)
    on_gpu = device.device().type == "cuda"

    def step(rows: Sequence[Any]) -> None:
        inputs = {name: value.to(model.device) for name, value in lesson.collate(rows).items()}
        with hardware.autocast(causal.ARCHITECTURE.precision):
            loss = lesson.learner(**inputs)
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        if on_gpu:
            torch.cuda.synchronize()

    # The first step also picks kernels and allocates the optimiser's state.
    step(batches[0])
    if on_gpu:
        torch.cuda.reset_peak_memory_stats()
    began = time.perf_counter()
    for rows in batches:
        step(rows)
    seconds = time.perf_counter() - began
    peak = f"{torch.cuda.max_memory_allocated() / 1e9:.1f}" if on_gpu else "n/a"
    return Pace(sum(map(lesson.length, lesson.train)), seconds, peak)


if __name__ == "__main__":
    try:
        typer.run(main)
    except SubtextError as error:
        sys.exit(str(error))
