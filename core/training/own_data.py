"""A researcher's labelled file, with a tenth of it held out as dev."""

from collections.abc import Callable, Sequence
from pathlib import Path

from core.data.corpora import share_of
from core.data.rows import Dialogue, Sentence
from core.data.tables import read_rows
from core.data.tables.reading import without_bad_rows
from core.data.text import twin_key
from core.errors import InputError

_ONE_IN = 10


def sentences(path: Path) -> tuple[list[Sentence], list[Sentence]]:
    """Train and dev. Rows without a label are left out."""
    rows = without_bad_rows(path, read_rows(path))
    labelled = [item for _, item in rows if isinstance(item, Sentence) and item.label]
    return _split(path, labelled, "sentences", lambda row: row.text)


def dialogues(path: Path) -> tuple[list[Dialogue], list[Dialogue]]:
    """Train and dev, with the labels as written. A turn without one serves as history."""
    rows = list(read_rows(path, emotions=()))
    if not any(isinstance(item, Dialogue) or "turns" in item.columns for _, item in rows):
        raise InputError(
            f"{path.name} holds no dialogues. Add a dialogue_id column, or in JSON a list of turns."
        )
    labelled = [
        # Retrieval needs an id to keep away from a turn's own dialogue.
        item.model_copy(update={"id": item.id or f"row-{number}"})
        for number, item in without_bad_rows(path, rows)
        if isinstance(item, Dialogue) and any(turn.label for turn in item.turns)
    ]
    return _split(path, labelled, "dialogues", lambda row: " ".join(t.text for t in row.turns))


def _split[Item: (Sentence, Dialogue)](
    path: Path, rows: Sequence[Item], kind: str, text: Callable[[Item], str]
) -> tuple[list[Item], list[Item]]:
    """Rows with one text fall on one side, and on the same side under every seed."""
    keys = [twin_key(text(row)) for row in rows]
    distinct = sorted(dict.fromkeys(keys), key=share_of)
    if len(distinct) < _ONE_IN:
        raise InputError(
            f"{path.name} has {len(distinct)} different labelled {kind}. "
            f"Training needs at least {_ONE_IN}, with their labels in a column named 'label'."
        )
    held_out = set(distinct[: len(distinct) // _ONE_IN])
    return (
        [row for row, key in zip(rows, keys, strict=True) if key not in held_out],
        [row for row, key in zip(rows, keys, strict=True) if key in held_out],
    )
