"""Plain versions of THOR's and InstructERC's loops, on Subtext's weights."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM

from core.data.rows import Commonsense, Dialogue, Sentence
from core.emotion import banks, prompts
from core.emotion.conventions import Conventions
from core.models import device, loading
from core.models.batching import IGNORED
from core.models.shelf import Shelf
from core.sentiment import prompts as sentence_prompts
from core.training import causal, hardware, trainee
from core.training.settings import Settings

_BATCH = 8


class Generator:
    """transformers' `generate`, over unsorted and padded batches."""

    def __init__(self, shelf: Shelf, role: str, dtype: torch.dtype) -> None:
        checkpoint, self._is_causal = shelf.checkpoint(role), role == "emotion"
        auto_class = AutoModelForCausalLM if self._is_causal else AutoModelForSeq2SeqLM
        self._model = loading.load_merged(checkpoint, auto_class, dtype).to(device.device())
        self._tokenizer = loading.load_tokenizer(checkpoint.base_folder())
        self._tokenizer.padding_side = "left" if self._is_causal else "right"

    def __call__(
        self, asked: Sequence[str], max_tokens: int, samples: int = 1, stop: str | None = None
    ) -> list[str]:
        """The commonest of each prompt's samples."""
        ends = [self._tokenizer.eos_token_id]
        if stop:
            ends.append(self._tokenizer.encode(f"a{stop}", add_special_tokens=False)[-1])
        texts = []
        for batch in _batches(asked):
            inputs = self._tokenizer(batch, padding=True, return_tensors="pt").to(device.device())
            ids = self._model.generate(
                **inputs,
                max_new_tokens=max_tokens,
                do_sample=samples > 1,
                num_return_sequences=samples,
                eos_token_id=ends,
            )
            written = ids[:, inputs.input_ids.shape[1] :] if self._is_causal else ids
            texts += self._tokenizer.batch_decode(written, skip_special_tokens=True)
        return [
            Counter(texts[start : start + samples]).most_common(1)[0][0].strip(f" {stop or ''}")
            for start in range(0, len(texts), samples)
        ]


class Thor:
    """Four `generate` calls a target, each prompt holding the earlier answers."""

    def __init__(self, shelf: Shelf, dtype: torch.dtype) -> None:
        self._generate = Generator(shelf, "reasoner", dtype)

    def read(self, rows: Sequence[Sentence], samples: int = 5) -> list[str]:
        torch.manual_seed(0)
        asked = [sentence_prompts.question(row.text, row.target or "") for row in rows]
        aspects = self._generate(asked, 10, samples, sentence_prompts.SEPARATOR)
        asked = _followed(asked, "The aspect is {}. What is the opinion on it?", aspects)
        opinions = self._generate(asked, 32, samples)
        asked = _followed(asked, "The opinion is {}. What is the polarity?", opinions)
        in_words = self._generate(asked, 32)
        return self._generate(_followed(asked, "It is {}. Name the label.", in_words), 2)


class InstructErc:
    """A whole prompt for each turn, with M-GERC's topic and commonsense generated for it."""

    def __init__(self, shelf: Shelf, dtype: torch.dtype) -> None:
        self._generate = Generator(shelf, "emotion", dtype)
        self._comet = Generator(shelf, "commonsense", dtype)
        self._bank = banks.open_bank(banks.STARTER, shelf, ())

    def read(self, dialogues: Sequence[Dialogue], conventions: Conventions) -> list[str]:
        return self._generate(self.prompts(dialogues, conventions)[0], 1)

    def prompts(
        self, dialogues: Sequence[Dialogue], conventions: Conventions
    ) -> tuple[list[str], list[str]]:
        """For every turn, the main prompt and the forecast's."""
        windows = [
            _window(dialogue, turn, conventions)
            for dialogue in dialogues
            for turn in range(len(dialogue.turns))
        ]
        asked = [before + prompts.TOPIC_QUESTION for before, _, _ in windows]
        topics = self._generate(asked, 14, stop=prompts.TOPIC_END)
        found = self._bank.search([(each, range(len(each.turns))) for each in dialogues], 1)
        examples = [example for nearest in found for (example,) in nearest.values()]
        inferred = {
            relation: self._comet(
                [prompts.commonsense_question(example.text, relation) for example in examples], 12
            )
            for relation in Commonsense.model_fields
        }
        main, forecasts = [], []
        for number, (before, text, letter) in enumerate(windows):
            commonsense = Commonsense(**{name: said[number] for name, said in inferred.items()})
            steps = topics[number], [(examples[number], commonsense)]
            main.append(before + text + prompts.emotion_question(letter, *steps))
            forecasts.append(before + prompts.forecast_question(topics[number]))
        return main, forecasts


class PerTurnTraining:
    """LoRA steps on whole prompts, each with its label as the last token."""

    def __init__(self, settings: Settings, tokenizer: Any, dtype: torch.dtype) -> None:
        base = loading.load_base(settings.base, AutoModelForCausalLM, dtype)
        adapted = trainee.with_adapter(base, causal.ARCHITECTURE, settings.rank)
        self._model, self._dtype = adapted.to(device.device()).train(), dtype
        self._tokenizer = tokenizer
        self._optimiser = torch.optim.AdamW(
            [weight for weight in self._model.parameters() if weight.requires_grad], lr=0
        )

    def train(self, texts: Sequence[str]) -> None:
        for batch in _batches(texts):
            inputs = self._tokenizer(batch, padding=True, padding_side="left", return_tensors="pt")
            labels = torch.full_like(inputs.input_ids, IGNORED)
            labels[:, -1] = inputs.input_ids[:, -1]
            with hardware.autocast(self._dtype):
                result = self._model(
                    **inputs.to(device.device()), labels=labels.to(device.device()), use_cache=False
                )
            result.loss.backward()
            self._optimiser.step()
            self._optimiser.zero_grad()


def _batches(texts: Sequence[str]) -> list[list[str]]:
    return [list(texts[start : start + _BATCH]) for start in range(0, len(texts), _BATCH)]


def _followed(asked: Sequence[str], template: str, answers: Sequence[str]) -> list[str]:
    return [f"{old} {template.format(answer)}" for old, answer in zip(asked, answers, strict=True)]


def _window(dialogue: Dialogue, turn: int, conventions: Conventions) -> tuple[str, str, str]:
    """The prompt up to the turn's text, that text, and its speaker's letter."""
    turns = dialogue.turns[max(0, turn + 1 - conventions.window) : turn + 1]
    speakers = list(dict.fromkeys(each.speaker for each in turns))
    pieces = [conventions.instruction]
    for each in turns:
        letter = prompts.speaker_letter(speakers.index(each.speaker))
        pieces += [prompts.turn_opening(letter), prompts.turn_text(each.text)]
    return "".join(pieces[:-1]), pieces[-1], letter
