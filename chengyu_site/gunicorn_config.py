"""gunicorn's settings. Run as a script, it serves with them."""

import gc
import resource
import sqlite3
import sys
from contextlib import closing, suppress

from gunicorn.app.base import BaseApplication
from gunicorn.util import import_app

from chengyu_site import settings
from chengyu_site.environment import SQLITE

wsgi_app = "chengyu_site.wsgi:application"
_address = f"[{settings.BIND_ADDRESS}]" if ":" in settings.BIND_ADDRESS else settings.BIND_ADDRESS
bind = f"{_address}:{settings.PORT}"
# Each process holds the model in memory.
workers = settings.WORKERS
worker_class = "chengyu_site.worker.Worker"
threads = 16
# A browser keeps up to six connections open, and a system's default allows 256 or 1,024 open files.
_hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
_open_files = 8192 if _hard_limit == resource.RLIM_INFINITY else min(8192, _hard_limit)
worker_connections = _open_files * 3 // 4
# Longer than a proxy keeps an idle connection, so that the server never closes one under a request.
keepalive = 75
timeout = 120
graceful_timeout = 10
# An address may hold a search in Chinese, at nine bytes a character.
limit_request_line = 8190
control_socket_disable = True


def post_worker_init(worker: object) -> None:
    # torch can hang a process that forks after using it, so the model is loaded here.
    from quiz.problems.startup import start_system

    # A request gives up the interpreter at every query. Beside a busy thread it would wait 5 ms each time.
    sys.setswitchinterval(0.001)
    gc.freeze()
    start_system()


def on_exit(server: object) -> None:
    """Empty SQLite's journal, so that whoever copies the file of a stopped site has everything."""
    database = settings.DATABASES["default"]
    if database["ENGINE"] == SQLITE:
        with suppress(sqlite3.Error), closing(sqlite3.connect(database["NAME"])) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


class _Server(BaseApplication):
    """gunicorn's own command would import from the current folder before the installed packages."""

    def load_config(self) -> None:
        for name in self.cfg.settings.keys() & globals().keys():
            self.cfg.set(name, globals()[name])

    def load(self) -> object:
        return import_app(wsgi_app)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_NOFILE, (_open_files, _hard_limit))
    _Server().run()
