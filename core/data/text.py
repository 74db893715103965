"""The one spelling in which every model reads text, in training and in use."""

import re
import unicodedata
from functools import lru_cache

import emoji
import ftfy

DISTINCTIVE_LETTERS = 25
"""Two dialogues that share a turn longer than this are taken to be the same dialogue."""

_ANGLED_TOKEN = re.compile(r"<[|/]{0,2}([A-Za-z][\w-]{0,40})\|?>")
_BRACKETED_TOKEN = re.compile(r"\[(/?[A-Z]{3,6})\]")
_SPACED_APOSTROPHE = re.compile(r"(?<=\w) ' ?(?=(?:s|t|m|d|re|ve|ll)\b(?!'))", re.IGNORECASE)
_SPACED_NEGATION = re.compile(r"(?<=\w) (?=n't\b)", re.IGNORECASE)
_SPACED_PUNCTUATION = re.compile(r" (?=[,.!?;:%)]+(?: |$))(?![:;]\))")
_REPEATED_EMOJI = re.compile(r"(\([^()]{1,80}\))(?: \1)+")
_SKIN_TONES = dict.fromkeys(range(0x1F3FB, 0x1F400))


@lru_cache(maxsize=8192)
def normalise(text: str) -> str:
    """One line with straight quotes, tight punctuation, emoji in words and no special tokens."""
    if not (text.isascii() and text.isprintable() and "&" not in text):
        text = ftfy.fix_text(text)
        text = emoji.replace_emoji(text.translate(_SKIN_TONES), _spell_emoji)
        text = unicodedata.normalize("NFKC", text)
        text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    # flan-t5 has no "<", so a typed heart would reach it as the number 3.
    text = re.sub(r"(?<!\S)<3+(?=$|[.!]*\s*$)", "(red heart)", text)
    text = _BRACKETED_TOKEN.sub(r"(\1)", _ANGLED_TOKEN.sub(r"(\1)", text))
    text = _REPEATED_EMOJI.sub(r"\1", " ".join(text.split()))
    text = _SPACED_NEGATION.sub("", _SPACED_APOSTROPHE.sub("'", text))
    return _SPACED_PUNCTUATION.sub("", text)


def twin_key(text: str) -> str:
    """Equal for two texts that differ only in case, spacing or punctuation."""
    plain = normalise(text).casefold()
    return "".join(filter(str.isalnum, plain)) or plain


def _spell_emoji(_: str, details: dict[str, str]) -> str:
    return f" ({details['en'].strip(':').replace('_', ' ')}) "
