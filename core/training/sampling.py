"""Seeded subsets of training rows."""

import random
from collections.abc import Sequence

from core.training.settings import Settings


def take[Row](rows: Sequence[Row], settings: Settings, most: int | None = None) -> list[Row]:
    """The rows in a seeded order, cut to the recipe's `most` and to the run's limit."""
    count = min(len(rows), most or len(rows), settings.limit or len(rows))
    return random.Random(settings.seed).sample(list(rows), count)
