"""M-GERC's prompts. Training and inference both build theirs here.

A prompt is the instruction, the turns so far and one question. Each question is paid for at every
turn, so they are terse. Speakers are letters: a name never reaches the model.
"""

from collections.abc import Sequence

from core.data.rows import Commonsense, Example
from core.data.text import normalise

SPEAKER_QUESTION = " said"
TOPIC_QUESTION = " (topic:"
TOPIC_END = ")"
_RELATION_QUESTIONS = {
    "xIntent": "What is the intent?",
    "xReact": "How do they feel?",
    "oReact": "How do others feel?",
}


def instruction(conventions: str, labels: Sequence[str]) -> str:
    return f"Emotions ({conventions}): {' '.join(labels)}"


def speaker_letter(order: int) -> str:
    """A to Z in order of first appearance, then A2 and so on."""
    lap, letter = divmod(order, 26)
    return chr(ord("A") + letter) + (str(lap + 1) if lap else "")


def turn_opening(letter: str) -> str:
    return f"\n{letter}:"


def turn_text(text: str) -> str:
    return f" {normalise(text)}"


def topic_answer(topic: str) -> str:
    return f" {normalise(topic)}{TOPIC_END}"


def forecast_question(topic: str) -> str:
    """The auxiliary task. It follows a turn's opening, so the turn's text is unseen."""
    return f"{TOPIC_QUESTION}{topic_answer(topic)} will feel"


def emotion_question(
    letter: str, topic: str, examples: Sequence[tuple[Example, Commonsense | None]]
) -> str:
    lines = [f"Topic: {normalise(topic)}"] if topic else []
    for example, commonsense in examples:
        notes = [normalise(example.label), *_commonsense_notes(commonsense or Commonsense())]
        lines.append(f'Like "{normalise(example.text)}" {", ".join(notes)}')
    return "".join(f"\n{line}" for line in [*lines, f"{letter} feels"])


def quotation(text: str) -> str:
    """For the warm-up. Unlike the paper's prompt it leaves the name out: that is the answer."""
    return f'"{normalise(text)}"'


def commonsense_question(text: str, relation: str) -> str:
    return f"{normalise(text)} {_RELATION_QUESTIONS[relation]}"


def comet_bart_question(text: str, relation: str) -> str:
    return f"{normalise(text)} {relation} [GEN]"


def _commonsense_notes(commonsense: Commonsense) -> list[str]:
    leads = {
        "wants": commonsense.xIntent,
        "feels": commonsense.xReact,
        "others": commonsense.oReact,
    }
    return [f"{lead} {normalise(inference)}" for lead, inference in leads.items() if inference]
