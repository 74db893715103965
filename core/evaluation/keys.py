"""A verdict's key: its row, and its place in the row. Runs on the same input share their keys."""

from core.evaluation.record import Line


def sentence_key(line: Line) -> str:
    """By where the target starts, since two runs may find different targets."""
    return f"{line['row']}@{(line['span'] or line['passage'])[0]}"


def turn_key(line: Line, index: int) -> str:
    return f"{line['row']}#{index + 1}"
