from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.files import decode, read_text
from core.data.limits import MAX_FILE_BYTES
from core.data.pasted import read_dialogue
from core.data.tables import read_rows
from core.errors import InputError

UNICODE_TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"))


@settings(derandomize=True, deadline=None, database=None)
@given(UNICODE_TEXT, st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]))
def test_text_with_a_byte_order_mark_comes_back_whole(text: str, encoding: str) -> None:
    assert decode(f"\ufeff{text}".encode(encoding), "chat.txt") == text


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(UNICODE_TEXT)
def test_utf8_comes_back_whole(text: str) -> None:
    assert decode(text.encode(), "chat.txt") == text


@pytest.mark.parametrize(
    "text",
    [
        "😭",
        "é",
        "ok 👍🏽👍🏽",
        "¯\\_(ツ)_/¯",
        "\u200e[1/2] Zoë: ½",
        "charset=cp1252 ’",
        "+/v8 é",
        "a\0",
    ],
)
def test_short_and_messy_utf8(text: str) -> None:
    assert decode(text.encode(), "chat.txt") == text


@pytest.mark.parametrize(
    "text", ["é", "it’s", "£5", "“€€€”… ½ ±§¶", "Jürgen Faß: ça va", "a" * 5000 + "—"]
)
def test_windows_text(text: str) -> None:
    assert decode(text.encode("cp1252"), "chat.txt") == text


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\x81\x8d\x90"])
def test_a_binary_file_is_refused(content: bytes) -> None:
    with pytest.raises(InputError, match="not a text file"):
        decode(content, "photo.png")


def test_a_file_past_the_limit_is_refused(tmp_path: Path) -> None:
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 100 MB"):
        read_text(tmp_path / "big.txt")


@pytest.mark.parametrize("name", ["missing.txt", "."])
def test_an_unreadable_path_is_named(tmp_path: Path, name: str) -> None:
    with pytest.raises(InputError, match="Cannot read"):
        read_text(tmp_path / name)


@pytest.mark.parametrize("content", ["text,label\nCold soup.,negative", '{"text": "Cold soup."}'])
def test_a_table_in_a_code_fence_is_the_table(tmp_path, content):
    (path := tmp_path / "rows.txt").write_text(f"```csv\n{content}\n```\n")
    assert [row.item.text for row in read_rows(path)] == ["Cold soup."]


@pytest.mark.parametrize("wrapping", ["```text\n{}\n```", "\x1b[32m{}\x1b[0m"])
def test_a_dialogue_in_a_code_fence_or_in_colour_is_the_dialogue(wrapping):
    turns = read_dialogue(wrapping.format("Ana: Hello\nBen: Hi")).turns
    assert [(turn.speaker, turn.text) for turn in turns] == [("Ana", "Hello"), ("Ben", "Hi")]
