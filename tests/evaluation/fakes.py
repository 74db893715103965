"""Stand-ins for the models, under the real pipelines. They follow rules that a test can predict.

A sentence's aspects are "price" and then "speed". Its opinion is "great" for the price and "awful"
for the speed, and the runner-up is "plain". The last cue in the prompt gives the polarity, unless
the text says "surely", which is negative whatever follows. A turn's emotion is the last cue too.
"""

import json
import re
import threading
import zlib
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from core.api import Subtext
from core.data.rows import POLARITIES
from core.emotion.conventions import CONVENTIONS
from core.emotion.pipeline import EmotionPipeline
from core.errors import ModelError
from core.models.answer import Answer
from core.sentiment import prompts
from core.sentiment.pipeline import SentimentPipeline
from core.sentiment.reasoner import Reply
from core.sentiment.trace import Verdict

POLARITY_CUES = {"great": "positive", "awful": "negative", "plain": "neutral"}
EMOTION_CUES = {"yay": 1, "alas": 2, "grr": 3}


def shares(labels, winner, confidence):
    rest = (1 - confidence) / (len(labels) - 1)
    return {label: confidence if label == winner else rest for label in labels}


def judge(shelf, blanks, label_words):
    verdicts = []
    for blank in blanks:
        prompt = prompts.cloze(*blank, mask="_")
        shelf.prompts.append(prompt)
        cue = ["plain", *re.findall("|".join(POLARITY_CUES), prompt)][-1]
        label, confidence = ("negative", 0.95) if "surely" in prompt else (POLARITY_CUES[cue], 0.65)
        probabilities = shares(POLARITIES, label, confidence)
        verdicts.append(
            Verdict(label=label, probabilities=probabilities, label_words={}, prompt=prompt)
        )
    return verdicts


class Reasoner:
    host = None
    name = "rules"

    def __init__(self):
        self.batches = []
        self.is_down = False

    def targets(self, sentences):
        return [re.findall(r"[Tt]he (\w+)", sentence) for sentence in sentences]

    def aspects(self, questions, count, seed):
        if self.is_down:
            raise ModelError("The reasoner cannot be reached.")
        self.batches.append(len(questions))
        return [
            self._reply(q, [""] if "mumble" in q.text else ["price", "speed"][:count])
            for q in questions
        ]

    def opinions(self, questions, count, seed):
        return [
            self._reply(q, ["awful" if q.aspect == "speed" else "great", "plain"][:count])
            for q in questions
        ]

    def _reply(self, question, texts):
        weights = (0.55, 0.45) if "perhaps" in question.text else (0.8, 0.2)
        answers = [Answer(text, weight) for text, weight in zip(texts, weights, strict=False)]
        return Reply(prompts.question(question.text, question.target), answers)


class Shelf:
    lock = threading.RLock()
    embedder_name = name = "hashes"

    def __init__(self):
        self.embedder = self.emotion = self.commonsense = self
        self.prompts = []
        self.topic, self.inference = "the weather", "calm"

    def checkpoint(self, role):
        manifest = SimpleNamespace(details={"conventions": list(CONVENTIONS)})
        name = f"{role} that infers {self.inference}"
        return SimpleNamespace(name=name, manifest=manifest, folder=Path("nowhere"))

    def embed(self, texts):
        """Equal for equal texts, and nearly always at right angles for others."""
        return np.eye(64, dtype=np.float32)[[zlib.crc32(text.encode()) % 64 for text in texts]]

    def generate(self, questions, max_tokens):
        return [[Answer(self.inference, 1)] for _ in questions]

    def complete(self, trees, end, max_tokens):
        return [[self.topic] * len(tree.branches) for tree in trees]

    def choose(self, trees, labels):
        return [[self._feeling(tree, b, labels) for b in tree.branches] for tree in trees]

    def _feeling(self, tree, branch, labels):
        self.prompts.append(tree.prompt(branch))
        cues = re.findall("|".join(EMOTION_CUES), tree.trunk[branch.fork - 1] + branch.question)
        return shares(labels, labels[EMOTION_CUES[cues[-1]] if cues else 0], 0.7)


class FakeSubtext(Subtext):
    def __init__(self, bank):
        self.shelf = Shelf()
        self.sentiment = SentimentPipeline(self.shelf, Reasoner())
        self.emotion = EmotionPipeline(self.shelf, str(bank))


def sentence(text, label=None, **columns):
    return {"text": text, "target": "soup", "label": label, **columns}


def dialogue(*turns):
    names = ("speaker", "text", "label")
    return {"turns": [dict(zip(names, turn, strict=False)) for turn in turns]}


def soups(count):
    return [sentence(f"The soup took {n} minutes.", POLARITIES[n % 3]) for n in range(count)]


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
