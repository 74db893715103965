"""What a chat completion says. Servers differ, and `openai` validates nothing."""

import json
import re

from pydantic import BaseModel

# Some chat templates open the tag themselves, so a reply may only close it.
_THINKING = re.compile(
    r"\A.*</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*", re.S | re.I
)
# "I can't recommend it" is an opinion, and so is "I can't help loving it".
_REFUSAL = re.compile(
    r"\W*(?:(?:I['’]m sorry|I am sorry|sorry|I apologi[sz]e|as an AI[^,]*)[,.]? (?:but )?)?"
    r"I(?: can['’]?t| cannot| won['’]t| will not|(?: am|['’]m) (?:unable|not able) to) "
    r"(?:assist|comply|fulfil|provide|answer|engage|do that|help(?: you)?(?: with|\W*$))",
    re.I,
)


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Body(BaseModel):
    choices: list[_Choice] | None


class Completion:
    """Raises ValueError if the body is anything but a chat completion."""

    def __init__(self, body: bytes) -> None:
        choice = (_Body.model_validate(json.loads(body)).choices or [_Choice()])[0]
        content = choice.message.content or ""
        text = content if isinstance(content, str) else "".join(part.text for part in content)
        # A reply cut inside an emoji ends in half a surrogate pair, which no file can hold.
        self.text = text.encode(errors="replace").decode()
        said = without_thinking(self.text)
        self.is_empty = not any(map(str.isalnum, said))
        self.ran_out = choice.finish_reason == "length"
        self.is_refusal = bool(
            choice.message.refusal
            or choice.finish_reason == "content_filter"
            or _REFUSAL.match(said)
        )


def without_thinking(reply: str) -> str:
    return _THINKING.sub("", reply).strip()
