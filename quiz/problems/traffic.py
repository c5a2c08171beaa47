"""How busy this process's pages are, so that long work can give way to them."""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from django.db import connection

T = TypeVar("T")

# This many requests in two seconds take about a quarter of a core.
RUSH_REQUESTS, RUSH_SECONDS = 40, 2
# In a rush, long work takes this share of a core.
SHARE = 0.15
SLICE_SECONDS = 0.005
LONGEST_PAUSE_SECONDS = 1

_latest: deque[float] = deque(maxlen=RUSH_REQUESTS)
_thread = threading.local()


def note_request(environ: dict[str, Any], **kwargs: Any) -> None:
    _thread.rested_at = time.thread_time()
    if not environ["PATH_INFO"].startswith(("/healthz", "/static/")):
        _latest.append(time.monotonic())


def is_rush() -> bool:
    return len(_latest) == RUSH_REQUESTS and time.monotonic() - _latest[0] < RUSH_SECONDS


def is_quiet_for(seconds: float) -> bool:
    return not is_rush() and (not _latest or time.monotonic() - _latest[-1] >= seconds)


def give_way() -> None:
    """In a rush, pause in proportion to this thread's work since its last pause."""
    worked = time.thread_time() - getattr(_thread, "rested_at", 0)
    # A pause in a transaction would keep every other writer waiting.
    if worked < SLICE_SECONDS or connection.in_atomic_block:
        return
    if is_rush():
        time.sleep(min(worked * (1 / SHARE - 1), LONGEST_PAUSE_SECONDS))
    _thread.rested_at = time.thread_time()


def giving_way(items: Iterable[T]) -> Iterator[T]:
    for item in items:
        yield item
        give_way()
