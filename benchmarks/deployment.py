"""The servers that a benchmark runs against: one on SQLite, or several on one PostgreSQL."""

import secrets
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from chengyu_site.tests.postgres import running_cluster
from chengyu_site.tests.servers import Site

CONNECTIONS = "pg_stat_activity WHERE backend_type = 'client backend' AND pid != pg_backend_pid()"


@contextmanager
def sites(folder: Path, count: int, model: str) -> Iterator[list[Site]]:
    """They do not run yet."""
    variables = {
        "CHENGYU_MODEL": model,
        "CHENGYU_PRECOMPUTE": "1",
        "DJANGO_SETTINGS_MODULE": "benchmarks.bare_site",
    }
    if count == 1:
        yield [Site(folder, **variables)]
        return
    with running_cluster(f"-c max_connections={max(100, 50 * count)}") as postgres:
        variables |= {"DATABASE_URL": postgres.new_database(), "CHENGYU_SECRET_KEY": secrets.token_hex(32)}
        yield [Site(folder / f"server-{number}", **variables) for number in range(count)]


@contextmanager
def serving(servers: list[Site]) -> Iterator[None]:
    with ExitStack() as running:
        for site in servers:
            running.enter_context(site.started(stdout=subprocess.DEVNULL))
        for site in servers:
            site.wait_for(lambda health: health.get("ready"), 900)
        yield


def processes(servers: list[Site]) -> list[psutil.Process]:
    return [process for site in servers if site.process.poll() is None for process in site.processes()]
