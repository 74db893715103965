"""Refuses text that is clearly not English. In any doubt, the text is let through."""

import re
import unicodedata
from functools import cache
from itertools import groupby

import pycld2

from core.errors import InputError
from core.paths import ASSETS

_MIN_WORDS = 4
_MIN_LOWER_CASE_WORDS = 2
_MIN_DETECTED_PERCENT = 90
_ENGLISH_SHARE = 1 / 8
"""CLD2 takes "Great spaghetti aglio e olio" for Italian, so this much English overrules it."""

# CLD2 takes slang and typing errors for Scots, creoles and other small languages.
_TRUSTED_LATIN_CODES = (
    "af bs ca cs da de es et fi fr gl hr hu id it lt lv ms nl no pl pt ro sk sl sq sr sv sw tl "
    "tr vi"
)
_NAMES = {"zh-Hant": "Chinese", "ms": "Malay or Indonesian"}
_UNSPACED_SCRIPTS = frozenset(("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR"))
_LETTERS_PER_UNSPACED_WORD = 2
_ADDRESS = re.compile(r"://|^www\.|[@#]\w")
_CONTRACTED_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")


def check_english(text: str) -> None:
    if language := other_language(text):
        raise InputError(f"This looks like {language}. Subtext's models read only English.")


def other_language(text: str) -> str | None:
    text = _prose(text)
    latin, other = _words_by_script(text)
    english_count = sum(word.lower() in _english_words() for word in latin)
    if english_count >= _ENGLISH_SHARE * (len(latin) + len(other)):
        return None
    # Kaomoji borrow letters from many scripts, but are mostly symbols.
    if len(other) >= len(latin) and 3 * sum(map(len, other)) >= len(text):
        return _detect(" ".join(other))[0] or "another language"
    if not _is_more_than_names(latin):
        return None
    name, code = _detect(" ".join(latin))
    return name if code in _TRUSTED_LATIN_CODES.split() else None


def _prose(text: str) -> str:
    """Without links, handles and hashtags, and with decorative letters made plain."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return " ".join(token for token in text.split() if not _ADDRESS.search(token))


def _words_by_script(text: str) -> tuple[list[str], list[str]]:
    """The words in Latin letters, and those in other scripts."""
    latin: list[str] = []
    other: list[str] = []
    for script, characters in groupby(text, _script):
        run = "".join(characters)
        if script == "LATIN":
            latin += _CONTRACTED_WORD.findall(run)
        elif script and len(set(run)) > 1:
            step = _LETTERS_PER_UNSPACED_WORD if script in _UNSPACED_SCRIPTS else len(run)
            other += (run[start : start + step] for start in range(0, len(run), step))
    return latin, other


def _script(character: str) -> str:
    if character == "'":
        return "LATIN"
    if unicodedata.category(character) not in ("Lu", "Ll", "Lo", "Mn", "Mc"):
        return ""
    script = unicodedata.name(character, "").partition(" ")[0]
    return "" if script in ("COMBINING", "VARIATION") else script


def _is_more_than_names(words: list[str]) -> bool:
    shouted = all(word.isupper() for word in words)
    return len({word.lower() for word in words}) >= _MIN_WORDS and (
        shouted or sum(word.islower() for word in words) >= _MIN_LOWER_CASE_WORDS
    )


def _detect(words: str) -> tuple[str | None, str | None]:
    """The language's name and code, if CLD2 is sure of it."""
    reliable, _, ((name, code, percent, _), *_) = pycld2.detect(words, isPlainText=True)
    if not reliable or percent < _MIN_DETECTED_PERCENT or code in ("un", "en") or "xx" in code:
        return None, None
    return _NAMES.get(code) or name.replace("_", " ").title(), code


@cache
def _english_words() -> frozenset[str]:
    """Words of the teaching data that are far more common in English than in other languages."""
    return frozenset((ASSETS / "english_words.txt").read_text("utf-8").split())
