"""Locks between processes. The system releases each when its holder dies, so none goes stale."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

# Any number that no other program on the database uses: "chengyu" in ASCII.
ADVISORY_KEY = int.from_bytes(b"chengyu")


@contextmanager
def setting_up() -> Iterator[None]:
    """Servers that start at the same time take turns here."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_KEY])
        try:
            yield
        finally:
            connection.close()
    else:
        with (settings.DATA_DIR / "setup.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield


def mark_as_serving() -> None:
    """Holds for the life of this process, of what it executes and of its children."""
    descriptor = os.open(settings.DATA_DIR / "serving.lock", os.O_CREAT | os.O_RDWR, 0o600)
    os.set_inheritable(descriptor, True)
    fcntl.flock(descriptor, fcntl.LOCK_SH)


@contextmanager
def not_serving() -> Iterator[None]:
    with (settings.DATA_DIR / "serving.lock").open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(f"The site in {settings.DATA_DIR} is running. Stop it first.") from None
        yield
