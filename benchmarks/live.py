"""Plays live games on a server of its own, and fails if a vote or a request is lost or phones are too slow.

python -m benchmarks.live [--stagger SECONDS] [--postgresql --servers N] [--model M] [--data FOLDER]
"""

# It must patch the standard library before anything else uses it.
import locust  # noqa: F401  # isort: skip

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from contextlib import ExitStack
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode

import gevent
import numpy
import psutil
from gevent.event import Event
from geventhttpclient import HTTPClient

from chengyu_site.tests.postgres import running_cluster
from chengyu_site.tests.servers import ROOT, Site

AIM_SECONDS = 1.5
POLL_SECONDS = int(re.search(r"POLL_MS = (\d+)", (ROOT / "static/js/live.js").read_text())[1]) / 1000
JOIN_SECONDS = 30
# Pupils answer within this time, and the teacher closes the vote just as the slowest do.
VOTE_SECONDS = 6
# How long the teacher stays on the votes, the system's choice, the key and the standings.
PAUSE_SECONDS = 2
PASSWORD = "a long enough password"

times: dict[str, list[float]] = defaultdict(list)
# By the game's code, the player's name and the question's number.
acknowledged: dict[tuple[str, str, int], object] = {}
turned_down: list[str] = []
unavailable: list[str] = []


class Browser:
    """Keeps one connection to each server, and sends each request to any of them."""

    def __init__(self, sites: list[Site]) -> None:
        self.clients = [HTTPClient.from_url(s.url, connection_timeout=60, network_timeout=60) for s in sites]
        self.cookies, self.stamp, self.scene = SimpleCookie(), "", ""

    def ask(self, name: str, path: str, fields: dict | None = None) -> tuple[str, str]:
        """The reply's text and where it redirects to."""
        cookies = "; ".join(f"{key}={morsel.value}" for key, morsel in self.cookies.items())
        headers, body = {"Cookie": cookies, "Accept-Language": "zh-CN"}, ""
        if fields is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            body = urlencode(fields | {"csrfmiddlewaretoken": self.cookies["csrftoken"].value}, doseq=True)
        started = time.monotonic()
        with random.choice(self.clients).request("POST" if body else "GET", path, body, headers) as reply:
            text = reply.read().decode()
        times[name + (": nothing new" if reply.status_code == 204 else "")].append(time.monotonic() - started)
        if reply.status_code == 503:
            # The run has failed, but goes on as live.js would, to show whether a vote is lost.
            unavailable.append(name)
            gevent.sleep(POLL_SECONDS)
            return self.ask(name, path, fields)
        assert reply.status_code < 400, f"{name}: status {reply.status_code}"
        for header, value in reply.items():
            if header.lower() == "set-cookie":
                self.cookies.load(value)
        return text, reply.get("location", "")

    def exchange(self, name: str, path: str, fields: dict | None = None) -> None:
        """As live.js does."""
        if text := self.ask(name, f"{path}?seen={self.stamp}", fields)[0]:
            self.scene, self.stamp = text, re.search(r'data-stamp="(\w+)"', text)[1]

    def field(self, name: str) -> str:
        found = re.search(rf'name="{name}" value="([^"]*)"', self.scene)
        return found[1] if found else ""

    @property
    def is_finished(self) -> bool:
        return "data-final" in self.scene


class Room:
    def __init__(self, sites: list[Site], questions: int) -> None:
        self.sites, self.teacher, self.asked_at = sites, Browser(sites), {}
        self.teacher.ask("setting up", "/account/register/")
        account = {"username": uuid.uuid4().hex, "password1": PASSWORD, "password2": PASSWORD}
        self.teacher.ask("setting up", "/account/register/", account)
        game = {"title": "课堂赛", "count": questions, "seconds": 0, "team_count": 4}
        game |= {"shows_leaderboard": "on", "counts_speed": "on", "form_token": uuid.uuid4()}
        self.path = self.teacher.ask("setting up", "/live/new/", game)[1]
        self.teacher.exchange("projector", self.path)
        self.code = re.search(r'class="code">([\d ]+)', self.teacher.scene)[1].replace(" ", "")

    def teach(self, everyone_is_in: Event, delay: float) -> None:
        while not everyone_is_in.is_set():
            self.watch(1)
        self.watch(delay)
        while not self.teacher.is_finished:
            number, _ballot, phase = self.teacher.field("stage").split(".")
            if phase in ("lobby", "standings"):
                self.asked_at[int(number) + 1] = time.monotonic()
            name = "reveal" if phase == "system" else "another move"
            self.teacher.exchange(name, self.path, {"move": "next", "stage": self.teacher.field("stage")})
            self.watch(VOTE_SECONDS if self.teacher.field("stage").endswith("voting") else PAUSE_SECONDS)

    def watch(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() + POLL_SECONDS < end:
            gevent.sleep(POLL_SECONDS)
            self.teacher.exchange("projector", self.path)
        gevent.sleep(max(0, end - time.monotonic()))

    def join(self, name: str) -> tuple[Browser, str]:
        phone = Browser(self.sites)
        phone.ask("joining", f"/live/join/{self.code}/")
        return phone, phone.ask("joining", f"/live/join/{self.code}/", {"name": name})[1]

    def play(self, name: str, phone: Browser, path: str) -> None:
        seen, vote_at = 0, float("inf")
        gevent.sleep(random.uniform(0, POLL_SECONDS))
        while not phone.is_finished:
            started = time.monotonic()
            if started >= vote_at:
                self.vote(name, phone, path, seen)
                vote_at = float("inf")
            else:
                phone.exchange("poll", path)
            if (number := int(phone.field("number") or 0)) > seen:
                seen, vote_at = number, self.asked_at[number] + random.uniform(1, VOTE_SECONDS + 0.2)
                times["until a new question shows"].append(time.monotonic() - self.asked_at[number])
            pause = max(POLL_SECONDS / 4, started + POLL_SECONDS - time.monotonic())
            gevent.sleep(max(0, min(pause, vote_at - time.monotonic())))

    def vote(self, name: str, phone: Browser, path: str, number: int) -> None:
        blanks = phone.scene.count('name="typed"')
        choice = random.choices(["画蛇添足", "半途而废", "持之以恒"], k=blanks) or random.randrange(4)
        phone.exchange("vote", path, {"number": number, "typed" if blanks else "choice": choice})
        if "notice error" in phone.scene:
            turned_down.append(name)
        else:
            acknowledged[self.code, name, number] = choice


def stored_votes(site: Site, rooms: list[Room]) -> dict[tuple[str, str, int], object]:
    codes = {int(room.path.split("/")[2]): room.code for room in rooms}
    rows = site.query(
        "SELECT p.game_id, p.name, i.number, CAST(v.choice AS TEXT) FROM live_vote v "
        "JOIN live_player p ON p.id = v.player_id JOIN live_item i ON i.id = v.item_id"
    )
    return {(codes[game], name, n): json.loads(choice) for game, name, n, choice in rows if game in codes}


def processor_seconds(sites: list[Site]) -> numpy.ndarray:
    groups = [process for site in sites for process in site.processes()], [psutil.Process()]
    return numpy.array([sum(sum(process.cpu_times()[:2]) for process in group) for group in groups])


def play_games(sites: list[Site], options: argparse.Namespace) -> list[Room]:
    rooms, everyone_is_in = [Room(sites, options.questions) for _ in range(options.rooms)], Event()
    delays = [options.stagger * index for index in range(len(rooms))]
    tasks = [gevent.spawn(room.teach, everyone_is_in, 2 + d) for room, d in zip(rooms, delays, strict=True)]
    names = [(room, f"学生{number}") for room in rooms for number in range(options.phones)]
    joinings = [gevent.spawn_later(random.uniform(0, JOIN_SECONDS), room.join, name) for room, name in names]
    for (room, name), joining in zip(names, joinings, strict=True):
        tasks.append(gevent.spawn(room.play, name, *joining.get()))
    everyone_is_in.set()
    started, before = time.monotonic(), processor_seconds(sites)
    gevent.joinall(tasks, raise_error=True)
    server, own = (processor_seconds(sites) - before) / (time.monotonic() - started)
    print(f"share of a core: the site {server:.0%}, the phones {own:.0%}")
    return rooms


def measure(folder: Path, options: argparse.Namespace) -> bool:
    shared = {"CHENGYU_MODEL": options.model, "DATABASE_URL": options.database}
    sites = [Site(folder, **shared) for _ in range(options.servers)]
    load_before = os.getloadavg()[0]
    with ExitStack() as servers:
        for site in sites:
            servers.enter_context(site.serving(stdout=subprocess.DEVNULL))
            site.wait_for(lambda health: health.get("model", "").startswith(options.model), 900)
        stored = stored_votes(sites[0], play_games(sites, options))
    print(f"load average on {os.cpu_count()} cores: {load_before:.1f} before, {os.getloadavg()[0]:.1f} after")
    print(f"{'':28}{'count':>7}{'median':>9}{'p95':>9}{'slowest':>9}  ms")
    for name, taken in sorted(times.items()):
        median, p95, slowest = 1000 * numpy.percentile(taken, [50, 95, 100])
        print(f"{name:28}{len(taken):7}{median:9.0f}{p95:9.0f}{slowest:9.0f}")
    # A question that a phone never showed counts as late.
    due = options.rooms * options.phones * options.questions
    in_time = sum(seconds <= AIM_SECONDS for seconds in times["until a new question shows"]) / due
    print(f"new questions shown within {AIM_SECONDS} s: {in_time:.1%} of {due}")
    lost = sum(stored.get(key) != choice for key, choice in acknowledged.items())
    print(f"votes acknowledged: {len(acknowledged)}; stored: {len(stored)}; lost: {lost}")
    print(f"votes turned down as too late: {len(turned_down)}; requests that got 503: {len(unavailable)}")
    return stored == acknowledged and in_time >= 0.95 and not unavailable


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=3)
    parser.add_argument("--phones", type=int, default=60, help="in each room")
    parser.add_argument("--questions", type=int, default=10)
    parser.add_argument("--stagger", type=float, default=0, help="seconds between the rooms' starts")
    parser.add_argument("--servers", type=int, default=1, help="more than one needs --postgresql")
    parser.add_argument("--postgresql", action="store_true", help="use a throw-away PostgreSQL server")
    parser.add_argument("--model", choices=["bert", "bilstm"], default="bert")
    parser.add_argument("--data", type=Path, help="a scratch data folder to keep for the next run")
    arguments = parser.parse_args()
    if arguments.servers > 1 and not arguments.postgresql:
        parser.error("several servers need --postgresql")
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        cluster = stack.enter_context(running_cluster()) if arguments.postgresql else None
        arguments.database = cluster.new_database() if cluster else ""
        sys.exit(not measure(arguments.data or Path(scratch), arguments))
