"""Turns labelled dialogues into training trees, with steps dropped at random.

Dropping lets one checkpoint serve every switch in the app on inputs that it has seen the like of.
"""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.data.rows import Commonsense, Dialogue, Example
from core.emotion import commonsense, packing, prompts
from core.emotion.conventions import EVERYDAY, Conventions
from core.emotion.retrieval import Bank
from core.emotion.topic import topic_tree, write_topics
from core.models.causal import CausalModel
from core.models.shelf import Shelf
from core.models.trees import Branch, Tree
from core.training.recipes.warmup import topic_branch
from core.training.settings import EmotionSettings

log = logging.getLogger(__name__)

_DROP_STEP = 0.12
_DROP_HISTORY = 0.03
_SEVERAL_EXAMPLES = 0.03
_FORECAST = 0.4
_REPLAY_TOPIC = 0.35
_REPLAY_WEIGHT = 0.7


@dataclass
class _Steps:
    """What one turn is taught with."""

    topic: str
    examples: Sequence[Example]
    with_commonsense: bool


def verdict_branches(tree: Tree) -> list[Branch]:
    """For each turn, the question with the most steps."""
    return list({branch.fork: branch for branch in filter(is_verdict, tree.branches)}.values())


def balanced(trees: Sequence[Tree], power: float) -> list[Tree]:
    """Weighs each verdict by its label's rarity to this power. The mean weight stays 1."""
    counts = Counter(branch.answer for tree in trees for branch in verdict_branches(tree))
    scale = counts.total() / sum(count ** (1 - power) for count in counts.values())

    def weighed(branch: Branch) -> Branch:
        if not is_verdict(branch):
            return branch
        return replace(branch, weight=scale / counts[branch.answer] ** power)

    return [Tree(tree.trunk, list(map(weighed, tree.branches))) for tree in trees]


def is_verdict(branch: Branch) -> bool:
    """Only odd forks follow a turn's text."""
    return branch.fork % 2 == 1


class TreeWriter:
    def __init__(self, warmed: CausalModel, shelf: Shelf, settings: EmotionSettings) -> None:
        self._warmed, self._shelf, self._settings = warmed, shelf, settings
        self._rng = random.Random(settings.seed)
        self._commonsense: dict[str, Commonsense] = {}

    def trees(
        self, dialogues: Sequence[Dialogue], conventions: Conventions, bank: Bank, reasoned: float
    ) -> list[Tree]:
        """Every turn is asked directly, and a share `reasoned` of them again with their steps."""
        return self._trees(dialogues, conventions, bank, reasoned, self._settings.same_label)

    def dev_trees(
        self, dialogues: Sequence[Dialogue], conventions: Conventions, bank: Bank
    ) -> list[Tree]:
        """Their examples never depend on the label, which in use is unknown."""
        return self._trees(dialogues, conventions, bank, reasoned=1, same_label=False)

    def _trees(
        self,
        dialogues: Sequence[Dialogue],
        conventions: Conventions,
        bank: Bank,
        reasoned: float,
        same_label: bool,
    ) -> list[Tree]:
        log.info("Preparing the steps of %d %s dialogues", len(dialogues), conventions.name)
        labelled = [(d, [n for n, turn in enumerate(d.turns) if turn.label]) for d in dialogues]
        plans = [
            {turn: self._plan(nearest) for turn, nearest in found.items() if self._roll(reasoned)}
            for found in bank.search(labelled, max(3, self._settings.top_k), same_label=same_label)
        ]
        self._add_topics(dialogues, conventions, plans)
        self._add_commonsense([steps for plan in plans for steps in plan.values()])
        return [
            Tree(block.trunk, self._branches(dialogue, block, plan))
            for dialogue, plan in zip(dialogues, plans, strict=True)
            for block in packing.blocks(
                dialogue.turns,
                conventions.instruction,
                1 if self._roll(_DROP_HISTORY) else conventions.window,
            )
        ]

    def ambiguous_trees(self, readings: Sequence[Sequence[Dialogue]]) -> list[Tree]:
        """Turns that only their steps resolve, so that editing a step moves the verdict."""
        trees = []
        for dialogues in readings:
            (block,) = packing.blocks(dialogues[0].turns, EVERYDAY.instruction, EVERYDAY.window)
            branches = []
            for turn in (dialogue.turns[-1] for dialogue in dialogues):
                topic, examples = turn.topic or "", [turn.example] if turn.example else []
                with_example = _Steps(topic if self._roll(0.4) else "", examples, self._roll(0.8))
                self._add_commonsense([with_example])
                branches += [
                    self._emotion_branch(block, 1, str(turn.label), steps)
                    for steps in (_Steps(topic, [], False), with_example)
                ]
            trees.append(Tree(block.trunk, branches))
        return trees

    def _plan(self, nearest: Sequence[Example]) -> _Steps:
        count = self._rng.randint(2, 3) if self._roll(_SEVERAL_EXAMPLES) else self._settings.top_k
        return _Steps(
            "", [] if self._roll(_DROP_STEP) else nearest[:count], not self._roll(_DROP_STEP)
        )

    def _add_topics(
        self,
        dialogues: Sequence[Dialogue],
        conventions: Conventions,
        plans: Sequence[dict[int, _Steps]],
    ) -> None:
        """The written topic where there is one, otherwise the warmed-up model's."""
        trees, waiting = [], []
        for dialogue, plan in zip(dialogues, plans, strict=True):
            kept = [turn for turn in plan if not self._roll(_DROP_STEP)]
            for turn in kept:
                plan[turn].topic = dialogue.turns[turn].topic or ""
            for block in packing.blocks(
                dialogue.turns, conventions.instruction, conventions.window
            ):
                turns = [
                    t for t in kept if t in block.turns and t > block.first and not plan[t].topic
                ]
                trees.append(topic_tree(block, turns))
                waiting.append([plan[turn] for turn in turns])
        for unwritten, topics in zip(waiting, write_topics(self._warmed, trees), strict=True):
            for steps, topic in zip(unwritten, topics, strict=True):
                steps.topic = topic

    def _add_commonsense(self, planned: Sequence[_Steps]) -> None:
        texts = [e.text for steps in planned if steps.with_commonsense for e in steps.examples]
        self._commonsense |= commonsense.infer(self._shelf, texts, remember=True)

    def _branches(
        self, dialogue: Dialogue, block: packing.Block, plan: dict[int, _Steps]
    ) -> list[Branch]:
        branches, alpha = [], self._settings.alpha
        for index in block.turns:
            turn, steps = dialogue.turns[index], plan.get(index)
            label, has_history = turn.label, index > block.first
            if not label:
                continue
            branches.append(self._emotion_branch(block, index, label, _Steps("", [], False)))
            if steps and (steps.topic or steps.examples):
                branches.append(self._emotion_branch(block, index, label, steps))
            if has_history and steps and steps.topic and alpha and self._roll(_FORECAST):
                # Only a sample of the forecasts is paid for, so each counts for those skipped.
                question = prompts.forecast_question(steps.topic)
                weight = alpha / _FORECAST
                branches.append(Branch(block.before(index), question, f" {label}", weight))
            if has_history and turn.topic and self._roll(_REPLAY_TOPIC):
                branches.append(topic_branch(block, index, turn.topic, _REPLAY_WEIGHT))
        return branches

    def _emotion_branch(self, block: packing.Block, turn: int, label: str, steps: _Steps) -> Branch:
        examples = [
            (example, self._commonsense[example.text] if steps.with_commonsense else None)
            for example in steps.examples
        ]
        question = prompts.emotion_question(block.letter(turn), steps.topic, examples)
        return Branch(block.through(turn), question, f" {label}")

    def _roll(self, chance: float) -> bool:
        return self._rng.random() < chance
