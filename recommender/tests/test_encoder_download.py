"""Downloading from a hub on loopback that misbehaves as real networks do."""

import hashlib
import os
import random
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from chengyu_site.tests.servers import free_port, wait_until
from quiz.system import host
from recommender.encoder import fetching
from recommender.encoder.files import File

CONTENT = random.Random(0).randbytes(100_000)
FILE = File("model.safetensors", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class Hub(BaseHTTPRequestHandler):
    """Does the next thing in its server's `script`. It is also a SOCKS 5 proxy that leads only to itself."""

    def handle(self):
        if self.connection.recv(1, socket.MSG_PEEK) == b"\x05":
            for reply in (b"\x05\x00", b"\x05\x00\x00\x01" + bytes(6)):
                self.connection.recv(512)
                self.connection.sendall(reply)
            self.server.proxied = True
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        act = self.server.script.pop(0) if self.server.script else "serve"
        start = 0 if act == "ignore range" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        if act == "hang":
            self.server.released.wait()
            return
        self.send_response({"refuse": 503, "redirect": 302}.get(act, 206 if start else 200))
        self.send_header("Location", f"http://localhost:{free_port()}/")
        self.send_header("Content-Type", "text/html" if act == "portal" else "application/octet-stream")
        self.send_header("Content-Length", str(len(CONTENT) - start))
        self.end_headers()
        body = CONTENT[start:]
        self.wfile.write({"cut": body[:30_000], "garble": body[::-1]}.get(act, body))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    for name in list(os.environ):
        if name.startswith("HF_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.script, server.starts, server.released, server.proxied = [], [], threading.Event(), False
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "blobs").mkdir()
    (folder := tmp_path / "snapshots" / "revision").mkdir(parents=True)
    return folder


def fetch(folder, report=lambda progress: None):
    return (fetching.fetch(folder, [FILE], report) / FILE.name).read_bytes()


@pytest.mark.parametrize(
    ("act", "cause"),
    [("portal", "web page"), ("garble", "checksum"), ("redirect", "localhost could not.*allow that host")],
)
def test_a_failure_names_its_cause_and_the_remedy(hub, folder, act, cause):
    hub.script = [act]
    with pytest.raises(fetching.DownloadFailed, match=f"{cause}.*HF_ENDPOINT"):
        fetch(folder)
    assert not list(folder.iterdir())


def test_a_hub_that_falls_silent_is_reported_and_the_next_try_goes_on_from_there(hub, folder, monkeypatch):
    def report(progress):
        if progress.percent == 60 and "nothing has come" in progress.trouble:
            hub.released.set()

    monkeypatch.setattr(fetching, "SILENCE_SECONDS", 0.3)
    hub.script = ["cut", "cut", "hang"]
    with pytest.raises(fetching.DownloadFailed):
        fetch(folder, report)
    assert hub.released.is_set()
    assert fetch(folder) == CONTENT and hub.starts == [0, 30_000, 60_000, 60_000]
    assert [path.name for path in folder.iterdir()] == [FILE.name]


def test_a_damaged_file_is_fetched_again_and_leftovers_are_deleted(hub, folder, tmp_path):
    blob, leftover = tmp_path / "blobs" / "content", tmp_path / "blobs" / "content.1234.incomplete"
    blob.write_bytes(CONTENT[::-1])
    (folder / FILE.name).symlink_to(blob)
    leftover.touch()
    os.utime(leftover, (0, 0))
    hub.script = ["cut", "ignore range"]
    assert fetch(folder) == CONTENT and not list(blob.parent.iterdir())


def test_a_socks_proxy_is_used(hub, folder, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks://127.0.0.1:{hub.server_port}")
    assert fetch(folder) == CONTENT and hub.proxied


def test_a_server_says_what_is_wrong_and_tries_again_by_itself(hub, folder, monkeypatch, tmp_path):
    states, started = [], []
    monkeypatch.setattr(host, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setattr(host, "encoder_folder", lambda report: fetch(folder, report))
    monkeypatch.setattr(host.Host, "_start_with", lambda self, name: started.append(name))
    hub.script = ["refuse", "cut", "hang"]
    starting = threading.Thread(target=host.Host(tmp_path, states.append).start, args=["bert"], daemon=True)
    starting.start()
    wait_until(lambda: states[-1] == host.State(loading="bert", downloaded=30), 60, 0.05)
    assert started == ["bilstm"] and any("503" in state.error and not state.loading for state in states)
    hub.released.set()
    starting.join(60)
    assert started == ["bilstm", "bert"] and states[-1].error == ""
