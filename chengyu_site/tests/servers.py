"""The real site in a process of its own, as `./run` starts it."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import requests

ROOT = Path(__file__).parents[2]
MANAGE = ROOT / "manage.py"
DEFAULTS = {
    "DATABASE_URL": "",
    "CHENGYU_MODEL": "bilstm",
    "CHENGYU_PRECOMPUTE": "0",
    "CHENGYU_DAILY_BACKUPS": "0",
}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=300, pause=0.2):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(pause)


class Site:
    """A data folder and the environment that goes with it. None of the user's own settings reach it."""

    def __init__(self, data_dir, command=(sys.executable, MANAGE), **variables):
        self.data_dir, self.command, self.process = Path(data_dir), list(command), None
        self.database = self.data_dir / "chengyu.sqlite3"
        inherited = {k: v for k, v in os.environ.items() if k == "CHENGYU_ENCODER" or "CHENGYU_" not in k}
        own = {"CHENGYU_DATA_DIR": str(data_dir), "PORT": str(free_port())}
        self.environment = inherited | DEFAULTS | own | variables
        self.url = f"http://127.0.0.1:{self.environment['PORT']}"

    def copy_to(self, data_dir, **options):
        shutil.copytree(self.data_dir, data_dir, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.lock"))
        return Site(data_dir, **options)

    def attempt(self, *arguments, **options):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, **options)

    def manage(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def refusal(self, *arguments, **options):
        """What a command that must fail says."""
        done = self.attempt(*arguments, timeout=120, **options)
        assert done.returncode != 0 and "Traceback" not in done.stderr, done.stderr
        return done.stderr

    def query(self, sql):
        url = self.environment["DATABASE_URL"]
        with closing(psycopg.connect(url) if url else sqlite3.connect(self.database, timeout=20)) as database:
            cursor = database.execute(sql)
            rows = cursor.fetchall() if cursor.description else []
            database.commit()
        return rows

    def count(self, rows):
        return self.query(f"SELECT COUNT(*) FROM {rows}")[0][0]

    def health(self):
        with suppress(requests.RequestException):
            return requests.get(f"{self.url}/healthz", timeout=10).json()
        return {}

    def wait_for(self, condition, seconds=300):
        def holds():
            assert self.process.poll() is None, "the server stopped"
            return condition(self.health())

        wait_until(holds, seconds)

    def wait_until_ready(self):
        self.wait_for(lambda health: health.get("ready"))

    @contextmanager
    def started(self, **options):
        process = subprocess.Popen(self.command, env=self.environment, **options)
        self.process = process
        try:
            yield self
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                self.kill()

    @contextmanager
    def serving(self, **options):
        with self.started(**options):
            self.wait_until_ready()
            yield self

    def workers(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def processes(self):
        return [psutil.Process(self.process.pid), *self.workers()]

    def kill(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()


def serving(data_dir, **variables):
    return Site(data_dir, **variables).serving()
