"""Self-consistency: answers are grouped by meaning, and the best-supported group goes on."""

from collections.abc import Sequence

import numpy as np

from core.errors import ModelError
from core.sentiment.reasoner import Reply
from core.sentiment.trace import Sample, Step

_SAME_MEANING = 0.6


def vote(reply: Reply, vectors: np.ndarray, sides: Sequence[str] | None = None) -> Step:
    """The step's first sample is the winner: the likeliest answer of the heaviest group.

    "It lasts long" and "it does not last" lie close together as vectors, so answers on different
    `sides` never share a group.
    """
    answers = reply.answers
    said = [index for index, answer in enumerate(answers) if answer.text]
    if not said:
        raise ModelError("The reasoner gave only empty answers. Try rewording the text.")
    total = sum(answers[index].weight for index in said)
    shares = np.array([answer.weight / total if answer.text else 0 for answer in answers])
    similarity = vectors @ vectors.T
    # Among equally likely answers, the one nearest to the others speaks for them.
    centrality = (similarity @ shares).round(4)
    groups: list[list[int]] = []
    for index in sorted(said, key=lambda index: (-shares[index], -centrality[index])):
        for group in groups:
            same_side = sides is None or sides[group[0]] == sides[index]
            if same_side and similarity[group[0], index] >= _SAME_MEANING:
                group.append(index)
                break
        else:
            groups.append([index])
    groups.sort(key=lambda group: -shares[group].sum())
    support = [shares[group].sum() for group in groups] + [0.0]
    samples = tuple(
        Sample(text=answers[index].text, share=shares[index], group=number, raw=answers[index].raw)
        for number, group in enumerate(groups)
        for index in group
    )
    return Step(
        source="model", prompt=reply.prompt, samples=samples, margin=support[0] - support[1]
    )
