"""Locks between processes. The system releases each when its holder dies, so none goes stale."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.conf import settings
from django.core.management import CommandError
from django.db import Error, connection

# Any number that no other program on the database uses: "chengyu" in ASCII.
ADVISORY_KEY = int.from_bytes(b"chengyu")


def setting_up() -> AbstractContextManager[None]:
    """Servers that start at the same time take turns here."""
    return _advisory_lock(ADVISORY_KEY) if connection.vendor == "postgresql" else _file_lock("setup")


def exclusive(digest: str) -> AbstractContextManager[None]:
    """One holder at a time for each hexadecimal digest, among the threads of all servers."""
    return _advisory_lock(int(digest[:15], 16)) if connection.vendor == "postgresql" else _file_lock(digest)


@contextmanager
def _advisory_lock(key: int) -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [key])
    try:
        yield
    finally:
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
        except Error:
            connection.close()


@contextmanager
def _file_lock(name: str) -> Iterator[None]:
    path = settings.DATA_DIR / f"{name}.lock"
    while True:
        with path.open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            # The holder before this one deletes its file, and a lock on that would keep nobody out.
            if os.fstat(file.fileno()).st_nlink:
                try:
                    yield
                finally:
                    path.unlink()
                return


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
