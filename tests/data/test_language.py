from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data import teaching
from core.data.language import check_english
from core.errors import InputError


def fixture_lines(name: str) -> list[str]:
    return (Path(__file__).parent / "fixtures" / name).read_text("utf-8").splitlines()


def is_refused(text: str) -> bool:
    try:
        check_english(text)
    except InputError:
        return True
    return False


def test_slang_dishes_names_and_kaomoji_pass() -> None:
    assert not list(filter(is_refused, ["", *fixture_lines("unusual_english.txt")]))


def test_the_teaching_data_passes() -> None:
    texts = [row.text for row in teaching.sentences("train")]
    texts += [example.text for example in teaching.starter_bank()]
    assert not list(filter(is_refused, texts))


def test_nine_in_ten_foreign_sentences_are_refused() -> None:
    texts = [line.split("\t")[1] for line in fixture_lines("other_languages.tsv")]
    assert sum(map(is_refused, texts)) >= 0.9 * len(texts)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("La comida estaba fría y el camarero fue muy grosero.", "Spanish"),
        ("WIR HABEN EINE STUNDE AUF DIE RECHNUNG GEWARTET", "German"),
        ("Еда была холодной, а официант грубил.", "Russian"),
        ("我們等了一個小時才有座位。", "Chinese"),
        ("你好", "(Chinese|another language)"),
    ],
)
def test_the_message_names_the_language(text: str, language: str) -> None:
    with pytest.raises(InputError, match=rf"^This looks like {language}\. .* only English\.$"):
        check_english(text)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(categories=["Nd", "P", "Sm", "Z", "Cc"])))
def test_text_without_letters_passes(text: str) -> None:
    check_english(text)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.text(st.characters()))
def test_any_text_passes_or_gets_the_message(text: str) -> None:
    with suppress(InputError):
        check_english(text)
