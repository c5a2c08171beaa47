"""Reading the operator's environment variables. A wrong value is refused, never guessed at."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from recommender.resources import RESOURCE_DIR

LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]
SQLITE, POSTGRESQL = "django.db.backends.sqlite3", "django.db.backends.postgresql"


def choice(name: str, values: Sequence[str]) -> str:
    """One of the values; the first is the default."""
    value = os.environ.get(name) or values[0]
    if value not in values:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(values)}, not {value!r}.")
    return value


def flag(name: str, default: bool = False) -> bool:
    return choice(name, ["1", "0"] if default else ["0", "1"]) == "1"


def number(name: str, default: int, within: range) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) not in within:
        raise ImproperlyConfigured(f"{name} must be from {within[0]} to {within[-1]}, not {value!r}.")
    return int(value)


def time_zone(name: str, default: str) -> str:
    value = os.environ.get(name) or default
    try:
        return ZoneInfo(value).key
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise ImproperlyConfigured(f"{name} must be a name such as {default}, not {value!r}.") from error


def data_dir() -> Path:
    if named := os.environ.get("CHENGYU_DATA_DIR"):
        return Path(named).expanduser().resolve()
    if (RESOURCE_DIR / "manage.py").exists():
        return RESOURCE_DIR / "data"
    # Not inside an installed package, which an upgrade replaces.
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "chengyu"


def allowed_hosts(bind_address: str) -> list[str]:
    named = os.environ.get("CHENGYU_HOSTS", "").replace(",", " ").split()
    if any("/" in host for host in named):
        raise ImproperlyConfigured("CHENGYU_HOSTS takes bare names, such as chengyu.school.example.")
    # A laptop that serves a classroom has another address every day.
    if not named and bind_address not in (*LOOPBACK, "::1"):
        return ["*"]
    return [*LOOPBACK, bind_address, *named]


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": SQLITE, "NAME": str(folder / "chengyu.sqlite3")}
    if url := os.environ.get("DATABASE_URL"):
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:
            config = {}
    if config.get("ENGINE") == SQLITE:
        options = {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE", "timeout": 20}
        return config | {"CONN_MAX_AGE": None, "OPTIONS": options}
    if config.get("ENGINE") == POSTGRESQL:
        options = {"connect_timeout": 10} | config.get("OPTIONS", {})
        return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
    raise ImproperlyConfigured(
        "DATABASE_URL must look like postgres://user:password@host/name, with any punctuation in the "
        "password percent-encoded."
    )
