"""M-GERC's first stage: who says a line, and what the next turn will be about."""

import random
from collections import Counter
from collections.abc import Sequence

from core.data import splits, teaching
from core.data.rows import Dialogue
from core.emotion import packing, prompts
from core.emotion.conventions import CONVENTIONS
from core.models import hub, loading
from core.models.checkpoint import Checkpoint
from core.models.packer import Packer
from core.models.trees import Branch, Tree
from core.training import causal, loop, output, trainee
from core.training.sampling import take
from core.training.settings import Settings

DEFAULTS = Settings(base="HuggingFaceTB/SmolLM2-360M-Instruct", learning_rate=6e-4)
ARCHITECTURE = causal.ARCHITECTURE
SPEAKER_LINES = 800

_RECURRING_SPEAKERS = 6
# Who spoke can mostly only be guessed, and would otherwise drown the topics.
_SPEAKER_WEIGHT = 0.3


def check(settings: Settings) -> dict[str, int]:
    return {
        "dialogues with topics": len(take(teaching.dialogues("train"), settings)),
        "lines with a speaker": len(take(_speaker_trees(meld()), settings, SPEAKER_LINES)),
    }


def train(settings: Settings) -> Checkpoint:
    return teach(settings, meld(), SPEAKER_LINES)


def teach(settings: Settings, spoken: Sequence[Dialogue], lines: int | None) -> Checkpoint:
    """Speakers are learned from at most `lines` lines of `spoken`."""
    rng = random.Random(settings.seed)
    trees = topic_trees(take(teaching.dialogues("train"), settings), rng)
    trees += take(_speaker_trees(spoken), settings, lines)
    dev = topic_trees(take(teaching.dialogues("dev"), settings, 20), rng)
    model = trainee.load(settings, ARCHITECTURE)
    packer = Packer(loading.load_tokenizer(hub.fetch(settings.base)))
    results = loop.fit(causal.lesson(model, packer, trees, dev), settings, ARCHITECTURE.precision)
    return output.save(model, "warmup", settings, results)


def meld() -> list[Dialogue]:
    return splits.clean_train("meld", ["emorynlp"])


def topic_branch(block: packing.Block, turn: int, topic: str, weight: float = 1.0) -> Branch:
    return Branch(block.before(turn), prompts.TOPIC_QUESTION, prompts.topic_answer(topic), weight)


def topic_trees(dialogues: Sequence[Dialogue], rng: random.Random) -> list[Tree]:
    trees = []
    for dialogue in dialogues:
        # Topics are written under every instruction, and are the same under each.
        conventions = rng.choice(list(CONVENTIONS.values()))
        for block in packing.blocks(dialogue.turns, conventions.instruction, conventions.window):
            topics = {turn: dialogue.turns[turn].topic for turn in block.turns}
            branches = [topic_branch(block, turn, topic) for turn, topic in topics.items() if topic]
            trees.append(Tree(block.trunk, branches))
    return trees


def _speaker_trees(dialogues: Sequence[Dialogue]) -> list[Tree]:
    # "A" and "B" name a different person in every dialogue.
    turns = [turn for each in dialogues for turn in each.turns if len(turn.speaker or "") > 1]
    recurring = dict(Counter(turn.speaker for turn in turns).most_common(_RECURRING_SPEAKERS))
    return [
        Tree(
            [prompts.quotation(turn.text)],
            [Branch(1, prompts.SPEAKER_QUESTION, f" {turn.speaker}", _SPEAKER_WEIGHT)],
        )
        for turn in turns
        if turn.speaker in recurring
    ]
