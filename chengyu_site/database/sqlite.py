"""Copying and replacing a SQLite database."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from django.core.management import CommandError
from django.db import connection


def dump(path: Path) -> None:
    """A snapshot of one moment. Writers go on meanwhile."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(path)])


def check_and_upgrade(path: Path) -> None:
    """Make sure of a copy, and give it this release's tables, before anything is replaced by it."""
    with closing(sqlite3.connect(path)) as copy:
        copy.execute("SELECT 1 FROM django_migrations")
        [verdict] = copy.execute("PRAGMA quick_check").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict)
    # In a process of its own, since migrations expect to work on the default database.
    environment = {
        **os.environ,
        "DATABASE_URL": f"sqlite:///{quote(str(path))}",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    command = [sys.executable, "-P", "-m", "django", "prepare", "--no-content", "--no-backup"]
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise CommandError(f"The backup cannot be used. Nothing was changed.\n{done.stderr.strip()}")


def replace_with(path: Path) -> None:
    _, *journals = files()
    connection.close()
    # A journal of the old database would be played into the new one.
    for journal in journals:
        journal.unlink(missing_ok=True)
    path.replace(files()[0])


def files() -> list[Path]:
    return [Path(f"{connection.settings_dict['NAME']}{suffix}") for suffix in ("", "-wal", "-shm")]
