"""Prompts that share a beginning: a trunk of text, and questions that branch off it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Branch:
    fork: int
    """How many of the trunk's pieces it follows."""
    question: str
    answer: str = ""
    """Taught in training, with this `weight` in the loss."""
    weight: float = 1.0


@dataclass(frozen=True)
class Tree:
    trunk: Sequence[str]
    branches: Sequence[Branch]

    def pruned(self) -> Tree:
        """Without the end of the trunk that no branch sees."""
        return Tree(self.trunk[: max(branch.fork for branch in self.branches)], self.branches)

    def prompt(self, branch: Branch) -> str:
        return "".join(self.trunk[: branch.fork]) + branch.question
