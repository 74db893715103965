import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.text import normalise, twin_key


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("It’s “fine”", 'It\'s "fine"'),
        ("It\x92s cold", "It's cold"),
        ("I ’ m here , do n't go !", "I'm here, don't go!"),
        ("two\nlines\tand\u00a0 gaps", "two lines and gaps"),
        ("ha 😂😂😂", "ha (face with tears of joy)"),
        ("ok👍🏽", "ok (thumbs up)"),
        ("love it <3", "love it (red heart)"),
        ("done in <3 minutes", "done in <3 minutes"),
        ("a <mask> b </s> c <|im_end|> [MASK]", "a (mask) b (s) c (im_end) (MASK)"),
        ("nice :) and .5 of it", "nice :) and .5 of it"),
        ("ＷＩＤＥ\u200b text", "WIDE text"),
    ],
)
def test_spelling(typed, expected):
    assert normalise(typed) == expected


PIECES = [
    "<",
    ">",
    "|",
    "/",
    "s",
    "mask",
    "im_end",
    "[",
    "]",
    "MASK",
    " ",
    "\u200b",
    "＜",
    "&lt;",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_no_special_token_or_line_break_survives(text):
    result = normalise(text)
    assert not re.search(r"</?s>|<mask>|<\|im_end\|>|\[MASK\]", result)
    assert len(result.splitlines()) <= 1


def test_twins_ignore_case_and_punctuation_only():
    assert twin_key("Oh , I’m HERE!") == twin_key("oh im here")
    assert twin_key("?!") != twin_key("...")
