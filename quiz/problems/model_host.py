"""One of a server's processes holds the model, and the others ask it: each copy would take 800 MB.

Outside a server, as in a command, every call is simply made in place.
"""

import fcntl
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from django.db import connection
from django.utils import translation

from quiz.problems.turns import Urgency, current_urgency

P = ParamSpec("P")
R = TypeVar("R")

# The socket of the process that holds the model, while that is not this one.
_host_address: str | None = None


class HostLost(Exception):
    """The process that held the model ended during a call. Another takes its place."""


def is_host() -> bool:
    return _host_address is None


def on_host(function: Callable[P, R]) -> Callable[P, R]:
    """Run a module's function where the model is. What it takes, returns and raises must pickle."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if (address := _host_address) is None:
            return function(*args, **kwargs)
        try:
            with Client(address) as host:
                host.send((call, args, kwargs, translation.get_language(), current_urgency.get()))
                result, error, cause = host.recv()
        except (EOFError, ConnectionError) as failure:
            raise HostLost from failure
        if error:
            raise error from cause
        return result

    return call


def share(listener: Listener, become_host: Callable[[], None]) -> None:
    """Call this in each process that inherited the listener, whose folder only this user may enter."""
    global _host_address
    _host_address = str(listener.address)
    threading.Thread(target=_host, args=[listener, become_host], name="host", daemon=True).start()


def _host(listener: Listener, become_host: Callable[[], None]) -> None:
    global _host_address
    # The lock is held for life, so the next in line takes over when the host dies.
    fcntl.flock(os.open(Path(str(listener.address)).parent, os.O_RDONLY), fcntl.LOCK_EX)
    become_host()
    _host_address = None
    while True:
        # A caller may hang up before it is accepted.
        with suppress(ConnectionError):
            threading.Thread(target=_serve, args=[listener.accept()], daemon=True).start()


def _serve(caller: Connection) -> None:
    with caller, suppress(EOFError, ConnectionError):
        caller.send(_outcome(*caller.recv()))


def _outcome(
    function: Callable[..., Any], args: tuple, kwargs: dict[str, Any], language: str, urgency: Urgency
) -> tuple[Any, Exception | None, BaseException | None]:
    current_urgency.set(urgency)
    try:
        with translation.override(language):
            return function(*args, **kwargs), None, None
    except Exception as error:
        # Pickling drops the cause, which is what tells a full disk from a bug.
        return None, error, error.__cause__
    finally:
        connection.close()
