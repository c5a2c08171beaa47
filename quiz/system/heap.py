"""Handing freed memory back to the system.

Tensors come in every size, and glibc keeps the holes that they leave: up to 300 MB in a server.
"""

import ctypes
import time

# Memory that was handed back is slower to use again.
PAUSE_SECONDS = 2

_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
_trimmed_at = 0.0


def trim() -> None:
    global _trimmed_at
    if _malloc_trim and time.monotonic() - _trimmed_at > PAUSE_SECONDS:
        _malloc_trim(0)
        _trimmed_at = time.monotonic()
