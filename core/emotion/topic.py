"""Step 2: the model reads the earlier turns and writes the next turn's likely topic."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from core.emotion import prompts
from core.emotion.conventions import Conventions
from core.emotion.packing import Block, blocks
from core.emotion.reading import Reading
from core.models.trees import Branch, Tree

if TYPE_CHECKING:
    from core.models.causal import CausalModel

_MAX_WORDS = 9
_MAX_TOKENS = 14


def add_topics(model: CausalModel, readings: Sequence[Reading], conventions: Conventions) -> None:
    """A turn without history gets none: there is nothing to guess it from."""
    asked = []
    for reading in readings:
        given = reading.dialogue.turns
        for turn, draft in reading.waiting().items():
            if "topic" in draft.edited:
                reading.update(turn, topic=str(given[turn].topic).strip(), topic_prompt="")
        for block in blocks(given, conventions.instruction, conventions.window):
            waiting = reading.waiting(block.turns).items()
            turns = [turn for turn, draft in waiting if turn > block.first and not draft.topic]
            asked.append((reading, turns, topic_tree(block, turns)))
    written = write_topics(model, [tree for _, _, tree in asked])
    for (reading, turns, tree), topics in zip(asked, written, strict=True):
        for turn, branch, topic in zip(turns, tree.branches, topics, strict=True):
            reading.update(turn, topic=topic, topic_prompt=tree.prompt(branch))


def topic_tree(block: Block, turns: Iterable[int]) -> Tree:
    return Tree(block.trunk, [Branch(block.before(turn), prompts.TOPIC_QUESTION) for turn in turns])


def write_topics(model: CausalModel, trees: Sequence[Tree]) -> list[list[str]]:
    return [
        [" ".join(topic.strip().partition("\n")[0].split()[:_MAX_WORDS]) for topic in topics]
        for topics in model.complete(trees, prompts.TOPIC_END, _MAX_TOKENS)
    ]
