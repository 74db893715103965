"""Opens a retrieval bank: the starter bank, a corpus's train split or the user's own file."""

from collections.abc import Sequence
from pathlib import Path

from core.data import splits, teaching
from core.data.corpora import DIALOGUE_CORPORA
from core.data.rows import examples_of
from core.data.tables import read_examples
from core.emotion.retrieval import Bank
from core.errors import InputError
from core.models.shelf import Shelf

STARTER = "starter"


def open_bank(name: str, shelf: Shelf, emotions: Sequence[str]) -> Bank:
    """A file's labels are spelt as in `emotions`, where they mean one of them."""
    if name == STARTER:
        examples = teaching.starter_bank()
    elif name in DIALOGUE_CORPORA:
        examples = examples_of(splits.clean_train(name, pooled_with=DIALOGUE_CORPORA))
    elif Path(name).is_file():
        examples, name = read_examples(Path(name), emotions), Path(name).name
    else:
        known = ", ".join([STARTER, *DIALOGUE_CORPORA])
        raise InputError(f"The bank {name} is neither a file nor one of: {known}.")
    return Bank(name, examples, shelf.embedder)
