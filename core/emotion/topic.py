"""Step 2: the model reads the earlier turns and writes the next turn's likely topic."""

from collections.abc import Iterable, Sequence

from core.emotion import prompts
from core.emotion.packing import Block
from core.models.causal import CausalModel
from core.models.trees import Branch, Tree

_MAX_WORDS = 9
_MAX_TOKENS = 14


def topic_tree(block: Block, turns: Iterable[int]) -> Tree:
    return Tree(block.trunk, [Branch(block.before(turn), prompts.TOPIC_QUESTION) for turn in turns])


def write_topics(model: CausalModel, trees: Sequence[Tree]) -> list[list[str]]:
    return [
        [" ".join(topic.strip().partition("\n")[0].split()[:_MAX_WORDS]) for topic in topics]
        for topics in model.complete(trees, prompts.TOPIC_END, _MAX_TOKENS)
    ]
