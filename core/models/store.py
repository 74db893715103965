"""Remembers models' answers on disk, between runs and between processes."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing

from core.data.saving import writing
from core.errors import ModelError
from core.paths import cache_folder


def remembered(
    model: str, prompts: Sequence[str], compute: Callable[[list[str]], Sequence[bytes]]
) -> list[bytes]:
    """The model's answer to each prompt. `compute` is given only the prompts never seen before."""
    keys = {prompt: hashlib.sha256(f"{model}\n{prompt}".encode()).digest() for prompt in prompts}
    path = cache_folder() / "answers.sqlite"
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as store, store:
            store.execute("create table if not exists answers (key blob primary key, answer blob)")
            answers = {
                prompt: answer
                for prompt, key in keys.items()
                for (answer,) in store.execute("select answer from answers where key = ?", (key,))
            }
            if missing := [prompt for prompt in keys if prompt not in answers]:
                answers |= zip(missing, compute(missing), strict=True)
                rows = [(keys[prompt], answers[prompt]) for prompt in missing]
                store.executemany("insert or ignore into answers values (?, ?)", rows)
    except sqlite3.DatabaseError as error:
        raise ModelError(
            f"The cache {path} is unusable ({error}). Delete it and run again."
        ) from error
    return [answers[prompt] for prompt in prompts]
