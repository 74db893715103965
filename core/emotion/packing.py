"""Cuts a dialogue into overlapping blocks, each of which the model reads once as a trunk."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.data.rows import Turn
from core.emotion import prompts

# Attention grows with the square of a block, so very long turns shorten the window.
_BLOCK_CHARACTERS = 6000


@dataclass(frozen=True)
class Block:
    first: int
    """The earliest turn in the trunk. Those before `turns` are there only as history."""
    turns: range
    letters: tuple[str, ...]
    trunk: tuple[str, ...]
    """The instruction, then each turn's opening and its text."""

    def before(self, turn: int) -> int:
        """The fork that sees the earlier turns and who speaks next, but not what they say."""
        return 2 * (turn - self.first) + 2

    def through(self, turn: int) -> int:
        """The fork that sees this turn too."""
        return self.before(turn) + 1

    def letter(self, turn: int) -> str:
        return self.letters[turn - self.first]


def blocks(turns: Sequence[Turn], instruction: str, window: int) -> list[Block]:
    """Each turn sees from `window` to `2 * window - 1` turns, itself included.

    A cut depends on no later turn, so adding a turn leaves what the others saw as it was.
    """
    texts = [prompts.turn_text(turn.text) for turn in turns]
    cuts = [(0, 0)]
    for turn in range(1, len(turns)):
        first = cuts[-1][0]
        if turn - first >= 2 * window - 1 or _too_long(texts[first : turn + 1]):
            first = max(first, turn - window + 1)
            while first < turn and _too_long(texts[first : turn + 1]):
                first += 1
            cuts.append((first, turn))
    stops = [start for _, start in cuts[1:]] + [len(turns)]
    cut = []
    for (first, start), stop in zip(cuts, stops, strict=True):
        letters = _letters(turns[first:stop])
        trunk = [instruction]
        for letter, text in zip(letters, texts[first:stop], strict=True):
            trunk += [prompts.turn_opening(letter), text]
        cut.append(Block(first, range(start, stop), letters, tuple(trunk)))
    return cut


def _too_long(texts: Sequence[str]) -> bool:
    return sum(map(len, texts)) > _BLOCK_CHARACTERS


def _letters(turns: Sequence[Turn]) -> tuple[str, ...]:
    """Unnamed turns are read as two people taking turns."""
    order: dict[str | int, int] = {}
    return tuple(
        prompts.speaker_letter(order.setdefault(turn.speaker or index % 2, len(order)))
        for index, turn in enumerate(turns)
    )
