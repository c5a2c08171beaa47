"""gunicorn's settings. Run as a script, it serves with them."""

import gc
import resource
import sqlite3
import sys
from contextlib import closing, suppress
from importlib import import_module
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.util import import_app

from chengyu_site import settings
from chengyu_site.environment import SQLITE
from quiz.system.channel import Channel
from quiz.system.host import State

wsgi_app = "chengyu_site.wsgi:application"
# The site is imported once, and the workers share it.
preload_app = True
_address = f"[{settings.BIND_ADDRESS}]" if ":" in settings.BIND_ADDRESS else settings.BIND_ADDRESS
bind = f"{_address}:{settings.PORT}"
# One more holds the model, of which each copy would take 800 MB.
workers = settings.WORKERS + 1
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

_channel: Channel


def on_starting(server: Arbiter) -> None:
    global _channel
    _channel = Channel()


def pre_fork(server: Arbiter, worker: Any) -> None:
    worker.holds_model = not any(other.holds_model for other in server.WORKERS.values())


def on_reload(server: Arbiter) -> None:
    """The present workers are about to be replaced, the model's too."""
    for worker in server.WORKERS.values():
        worker.holds_model = False


def child_exit(server: Arbiter, worker: Any) -> None:
    if worker.holds_model:
        _channel.announce(State())


def post_worker_init(worker: Any) -> None:
    # Django is set up only now.
    from chengyu_site.model_worker import hold_model
    from quiz.system.client import system

    if worker.holds_model:
        hold_model(worker, _channel)
    system.channel = _channel
    # A request gives up the interpreter at every query. Beside a busy thread it would wait 5 ms each time.
    sys.setswitchinterval(0.001)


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
        # By default the collector would run several times in every request.
        gc.set_threshold(20_000)
        application = import_app(wsgi_app)
        # Django would import the pages only at each worker's first request.
        import_module(settings.ROOT_URLCONF)
        gc.freeze()
        return application


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_NOFILE, (_open_files, _hard_limit))
    _Server().run()
