"""gunicorn's settings. Run as a script, it serves with them."""

import gc
import resource
import sqlite3
import sys
from contextlib import closing, suppress
from multiprocessing.connection import Listener

from gunicorn.app.base import BaseApplication
from gunicorn.util import import_app

from chengyu_site import settings
from chengyu_site.environment import SQLITE

wsgi_app = "chengyu_site.wsgi:application"
_address = f"[{settings.BIND_ADDRESS}]" if ":" in settings.BIND_ADDRESS else settings.BIND_ADDRESS
bind = f"{_address}:{settings.PORT}"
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

# Made before the workers fork. Through it they reach the one that holds the model.
_model_listener: Listener | None = None


def on_starting(server: object) -> None:
    global _model_listener
    _model_listener = Listener(family="AF_UNIX", backlog=1024)


def post_worker_init(worker: object) -> None:
    # torch can hang a process that forks after using it, so the model is loaded here.
    from quiz.problems.startup import start_system

    # A request gives up the interpreter at every query. Beside a busy thread it would wait 5 ms each time.
    sys.setswitchinterval(0.001)
    gc.freeze()
    # By default the collector would run several times in every request.
    gc.set_threshold(20_000)
    start_system(_model_listener)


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
