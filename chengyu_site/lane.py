"""Letting quick requests run one after another.

Python runs one thread at a time, and hands over at every query. Requests that run together therefore all
finish late, and the one that holds SQLite's write lock keeps it while the others take their turns.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Lane:
    """Admits `width` at a time, in order. One that has had its head start no longer counts."""

    def __init__(self, width: int, head_start: float) -> None:
        self._width, self._head_start = width, head_start
        self._entrance = threading.Lock()
        self._changed = threading.Condition()
        self._deadlines: list[float] = []

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._entrance, self._changed:
            while len(self._deadlines) >= self._width:
                if not self._changed.wait(self._deadlines[-self._width] - time.monotonic()):
                    break
            self._deadlines.append(deadline := time.monotonic() + self._head_start)
        try:
            yield
        finally:
            with self._changed:
                self._deadlines.remove(deadline)
                self._changed.notify()
