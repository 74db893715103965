"""Step 5: the emotion, read from the label words' probabilities."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from core.data.rows import Commonsense, Example
from core.emotion import prompts
from core.emotion.conventions import Conventions
from core.emotion.packing import Block, blocks
from core.emotion.reading import Reading
from core.emotion.trace import TurnDraft, TurnTrace
from core.models.answer import Guess
from core.models.trees import Branch, Tree

if TYPE_CHECKING:
    from core.models.causal import CausalModel


def add_emotions(model: CausalModel, readings: Sequence[Reading], conventions: Conventions) -> None:
    asked = [
        (reading, block, reading.waiting(block.turns))
        for reading in readings
        for block in blocks(reading.dialogue.turns, conventions.instruction, conventions.window)
    ]
    trees = [_tree(block, drafts) for _, block, drafts in asked]
    answers = model.choose(trees, conventions.labels)
    for (reading, block, drafts), tree, shares in zip(asked, trees, answers, strict=True):
        for turn, trace in _traces(block, drafts, tree, shares):
            reading.turns[turn] = trace


def _tree(block: Block, drafts: Mapping[int, TurnDraft]) -> Tree:
    """For each of these turns: the reasoned question, the direct one and the forecast."""
    branches = (
        branch
        for turn, draft in drafts.items()
        for branch in _branches(block, turn, draft)
        if branch
    )
    return Tree(block.trunk, list(dict.fromkeys(branches)))


def _traces(
    block: Block, drafts: Mapping[int, TurnDraft], tree: Tree, answers: Sequence[dict[str, float]]
) -> Iterator[tuple[int, TurnTrace]]:
    guesses = {
        branch: Guess.of(shares, tree.prompt(branch))
        for branch, shares in zip(tree.branches, answers, strict=True)
    }
    for turn, draft in drafts.items():
        reasoned, direct, forecast = _branches(block, turn, draft)
        trace = TurnTrace(
            **dict(draft),
            **dict(guesses[reasoned]),
            seen=(block.first, turn + 1),
            direct=guesses[direct],
            forecast=guesses[forecast] if forecast else None,
        )
        yield turn, trace


def _branches(block: Block, turn: int, draft: TurnDraft) -> tuple[Branch, Branch, Branch | None]:
    examples: list[tuple[Example, Commonsense | None]] = []
    if draft.retrieved:
        examples.append((draft.retrieved, draft.commonsense))
    examples += [(other, other.commonsense) for other in draft.runners_up if other.given]
    letter, fork = block.letter(turn), block.through(turn)
    forecast = Branch(block.before(turn), prompts.forecast_question(draft.topic))
    return (
        Branch(fork, prompts.emotion_question(letter, draft.topic, examples)),
        Branch(fork, prompts.emotion_question(letter, "", [])),
        forecast if draft.topic and turn > block.first else None,
    )
