"""Lets one thread at a time use the models, and lets people go ahead of a long run."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# Longer than the gap between two steps of one request, so that a run does not slip in between.
_PAUSE_SECONDS = 0.3


class _Caller(threading.local):
    depth = 0
    is_patient = False


class ModelLock:
    """Re-entrant."""

    def __init__(self) -> None:
        self._lock, self._caller = threading.RLock(), _Caller()
        self._people: set[int] = set()
        self._quiet_from = 0.0

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Within it, this thread takes the lock only when nobody else has just wanted it."""
        self._caller.is_patient = True
        try:
            yield
        finally:
            self._caller.is_patient = False

    def __enter__(self) -> None:
        if not self._caller.is_patient:
            self._people.add(threading.get_ident())
        elif not self._caller.depth:
            while self._people or time.monotonic() < self._quiet_from:
                time.sleep(_PAUSE_SECONDS / 10)
        self._lock.acquire()
        self._caller.depth += 1

    def __exit__(self, *_: object) -> None:
        self._caller.depth -= 1
        if not self._caller.depth and not self._caller.is_patient:
            self._quiet_from = time.monotonic() + _PAUSE_SECONDS
            self._people.discard(threading.get_ident())
        self._lock.release()
