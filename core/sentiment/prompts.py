"""TPISA's prompts. Training and inference both build theirs here.

The taught reasoner answers one question with `aspect; opinion`. Level 1 stops at the separator.
Level 2 is handed the chosen aspect as the start of its answer, and goes on from there.
"""

from collections.abc import Iterable

from core.data.text import normalise

SEPARATOR = ";"
_NO_TARGET = "none"
_ANY_ASPECT = "overall"


def targets_question(text: str) -> str:
    return f'"{normalise(text)}" List the targets.'


def targets_answer(targets: Iterable[str]) -> str:
    return f"{SEPARATOR} ".join(map(normalise, targets)) or _NO_TARGET


def read_targets(answer: str) -> list[str]:
    targets = (target.strip() for target in answer.split(SEPARATOR))
    return [target for target in targets if target and target != _NO_TARGET]


def question(text: str, target: str) -> str:
    about = f" about {normalise(target)}" if target else ""
    return f'"{normalise(text)}" What is implied{about}?'


def answer_start(aspect: str) -> str:
    return f"{normalise(aspect).replace(SEPARATOR, ',') or _ANY_ASPECT}{SEPARATOR}"


def answer(aspect: str, opinion: str) -> str:
    return f"{answer_start(aspect)} {normalise(opinion)}"


def cloze(text: str, target: str, aspect: str, opinion: str, mask: str) -> str:
    """Level 3. Unlike the paper's template it names the target, so that two targets can differ."""
    subject = f" {normalise(target)}:" if target else ""
    steps = "".join(f" {normalise(step).rstrip('.')}," for step in (aspect, opinion) if step)
    return f'"{normalise(text)}"{subject}{steps} it was {mask}.'
