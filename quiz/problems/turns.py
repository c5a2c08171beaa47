"""Taking turns at the model, the most urgent first."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from itertools import count


class Urgency(IntEnum):
    LEARNER = 0
    CONSULTATION = 1
    BACKGROUND = 2


current_urgency = ContextVar("urgency", default=Urgency.LEARNER)


class Turns:
    """A re-entrant lock that goes to the most urgent waiter, and among equals to the earliest."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._holder: int | None = None
        self._waiting: set[tuple[Urgency, int]] = set()
        self._arrivals = count()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @contextmanager
    def take(self, urgency: Urgency) -> Iterator[None]:
        if self._holder == threading.get_ident():
            yield
            return
        with self._changed:
            ticket = (urgency, next(self._arrivals))
            self._waiting.add(ticket)
            self._changed.wait_for(lambda: self._holder is None and ticket == min(self._waiting))
            self._waiting.remove(ticket)
            self._holder = threading.get_ident()
        try:
            yield
        finally:
            with self._changed:
                self._holder = None
                self._changed.notify_all()
