"""The stated limits. Input past them is refused before any model sees it."""

from core.errors import InputError

MAX_TEXT_CHARACTERS = 5_000
MAX_STEP_CHARACTERS = 1_000
MAX_TURNS = 5_000
MAX_FILE_BYTES = 100 * 1024 * 1024


def check_length(text: str, what: str, limit: int = MAX_TEXT_CHARACTERS) -> None:
    if len(text) > limit:
        raise InputError(f"{what} has {len(text):,} characters; the limit is {limit:,}.")


def check_turn_count(count: int) -> None:
    if count > MAX_TURNS:
        raise InputError(f"The dialogue has more than {MAX_TURNS:,} turns, which is the limit.")
