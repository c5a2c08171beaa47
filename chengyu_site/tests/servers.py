"""The real site in a process of its own, as `./run` starts it."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

MANAGE = Path(__file__).parents[2] / "manage.py"


@dataclass
class Site:
    url: str
    environment: dict
    process: subprocess.Popen

    def health(self):
        with suppress(OSError), urlopen(f"{self.url}/healthz", timeout=10) as response:
            return json.load(response)
        return {}

    def wait_for(self, condition, seconds=300):
        deadline = time.monotonic() + seconds
        while not condition(self.health()):
            assert self.process.poll() is None, "the server stopped"
            assert time.monotonic() < deadline, "the server did not get ready"
            time.sleep(0.2)


@contextmanager
def serving(data_dir, **variables):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    defaults = {"DATABASE_URL": "", "CHENGYU_MODEL": "bilstm", "CHENGYU_PRECOMPUTE": "0"}
    environment = os.environ | defaults | {"CHENGYU_DATA_DIR": str(data_dir), "PORT": str(port)} | variables
    process = subprocess.Popen([sys.executable, MANAGE, "serve"], env=environment)
    try:
        site = Site(f"http://127.0.0.1:{port}", environment, process)
        site.wait_for(lambda health: health.get("ready"))
        yield site
    finally:
        process.terminate()
        process.wait()
