"""A throw-away PostgreSQL server on loopback. As a script, it runs a command with DATABASE_URL set to it."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from chengyu_site.tests.servers import free_port

# PostgreSQL refuses to run as root.
OWNER = "nobody" if os.geteuid() == 0 else None


def programs():
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *filter(None, [shutil.which("initdb")])]
    return Path(found[0]).parent if found else None


class Cluster:
    def __init__(self, folder, settings):
        self.settings = settings
        self.folder, self.port, self.password = folder, free_port(), secrets.token_hex(8)

    def url(self, name="postgres"):
        return f"postgres://chengyu:{self.password}@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as database:
            database.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def create(self):
        (self.folder / "password").write_text(self.password)
        if OWNER:
            shutil.chown(self.folder, OWNER)
        login = ["--username=chengyu", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", "--encoding=UTF8", "--no-locale", "--no-sync", *login)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' {self.settings}"
        self._run("pg_ctl", "start", "--log=log", f"--options={options}")

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=fast")

    def _run(self, program, *arguments):
        command = [programs() / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, user=OWNER, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running_cluster(settings="-c fsync=off"):
    with tempfile.TemporaryDirectory() as folder:
        cluster = Cluster(Path(folder), settings)
        cluster.create()
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.stop()


if __name__ == "__main__":
    if not programs():
        sys.exit("Install the PostgreSQL server, or put its initdb on the PATH.")
    with running_cluster() as server:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": server.url()}))
