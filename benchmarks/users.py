"""Locust users, who send what a browser sends."""

import random
import re
import uuid
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

import gevent
from locust import FastHttpUser, constant, constant_pacing, task
from locust.exception import StopUser

HTMX = {"HX-Request": "true", "HX-Target": "main"}
MODES = {"random": 50, "confusable": 25, "coherence": 10, "typed": 10, "passage": 5}
PASSWORD = "a long enough password"
ESSAY = "他做事一向认真，这次的报告却写得画蛇添足，同事们议论纷纷，经理看了也只能无可奈何地摇头。" * 8
QUESTION = """{0}．这份报告改到第{0}遍，再加内容就是____了。
A．画蛇添足 B．守株待兔 C．对牛弹琴 D．亡羊补牢
答案：A
"""

TOKEN = re.compile(rb'name="csrfmiddlewaretoken" value="(\w+)"')

counts: Counter[str] = Counter()
killed: set[str] = set()


class Browser(FastHttpUser):
    """It stands in for the proxy too: it takes the next server, and moves on if that one is killed."""

    abstract = True
    # One connection, kept open.
    concurrency = 1
    servers: Iterator[str]
    server = token = ""

    def get(self, path: str, name: str, **headers: str) -> Any:
        return self.send("GET", path, name, 200, headers)

    def post(self, path: str, name: str, fields: dict[str, Any], expect: int, **headers: str) -> Any:
        body = urlencode(fields | {"csrfmiddlewaretoken": self.token}, doseq=True)
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        return self.send("POST", path, name, expect, headers, data=body, allow_redirects=False)

    def send(
        self, method: str, path: str, name: str, expect: int, headers: dict[str, str], **more: Any
    ) -> Any:
        while not self.server or self.server in killed:
            self.server = next(self.servers)
        options = {"name": name, "headers": {"Accept-Language": "zh-CN", **headers}, "catch_response": True}
        with self.client.request(method, self.server + path, **options, **more) as response:
            has_broken = response.request_meta["exception"] and (response.status_code or 0) < 400
            if is_cut_off := has_broken and self.server in killed:
                response.request_meta["name"] = "cut off by the kill, and sent again"
                response.success()
            elif response.status_code == 429 and name in ("write", "import"):
                response.request_meta["name"] = f"{name}: busy"
                response.success()
            elif response.status_code != expect:
                response.failure(f"status {response.status_code}")
        if is_cut_off:
            return self.send(method, path, name, expect, headers, **more)
        if found := TOKEN.search(response.content or b""):
            self.token = found[1].decode()
        return response


class Learner(Browser):
    """Plays round after round as a guest, with an answer every five seconds."""

    wait_time = constant_pacing(5)

    def on_start(self) -> None:
        self.get("/", "home")
        self.start_round()
        gevent.sleep(random.uniform(2, 7))

    def start_round(self) -> None:
        [mode] = random.choices(list(MODES), list(MODES.values()))
        self.page = self.get(
            self.post("/rounds/", "start", {"mode": mode}, 302).headers["Location"], "question"
        )

    @task
    def answer(self) -> None:
        # Locust may wake a user that it is about to stop, whose answer would be stored but never heard of.
        if counts["time is up"]:
            raise StopUser
        [path] = re.findall(r'class="question" action="([^"]+)"', self.page.text)
        blanks = self.page.text.count('name="typed"')
        fields = {"typed": ["画蛇添足"] * blanks} if blanks else {"choice": random.randrange(4)}
        counts["sent"] += 1
        feedback = self.post(path, "answer", fields, 200, **HTMX)
        if 'class="verdict' not in (feedback.text or ""):
            raise ValueError(f"{path} gave no verdict")
        counts["acknowledged"] += 1
        gevent.sleep(2)
        [onward] = re.findall(r'href="([^"]+)"[^>]*data-key="Enter"', feedback.text)
        is_last = onward.count("/") == 3
        self.page = self.get(onward, "result" if is_last else "question", **HTMX)
        if is_last:
            self.start_round()


class Bare(Browser):
    wait_time = constant(0.2)

    def on_start(self) -> None:
        self.get("/", "home")

    @task
    def ask(self) -> None:
        self.post("/bare/", "bare, writing the session", {}, 200)
        gevent.sleep(random.uniform(0, 0.4))
        self.get("/bare/", "bare, reading the session")


class Writer(Browser):
    """Has a long text checked, and again a second after any reply."""

    wait_time = constant(1)

    def on_start(self) -> None:
        self.get("/write/", "home")

    @task
    def check(self) -> None:
        self.post("/write/", "write", {"task": "check", "text": ESSAY}, 200)


class Importer(Browser):
    """Imports the largest paper that is allowed, again and again."""

    wait_time = constant(5)

    def on_start(self) -> None:
        self.get("/", "home")
        fields = {"username": f"teacher{uuid.uuid4().hex}", "password1": PASSWORD, "password2": PASSWORD}
        self.post("/account/register/", "register", fields, 302)
        self.paper = "".join(QUESTION.format(number + 1) for number in range(2000))

    @task
    def upload(self) -> None:
        self.get("/sets/import/", "import page")
        response = self.post("/sets/import/", "import", {"text": self.paper}, 302)
        if response.status_code == 302:
            self.get(response.headers["Location"], "preview")


class Pupil(Browser):
    """Logs in, sits an exam and hands it in, each step at the same instant as the whole class."""

    exam = ""
    questions = 0
    slips: list[tuple[str, str]] = []

    def together(self, step: str) -> None:
        counts[step] += 1
        while counts[step] < self.environment.runner.target_user_count:
            gevent.sleep(0.01)

    @task
    def sit(self) -> None:
        username, password = self.slips.pop()
        self.get("/account/login/", "login page")
        self.together("at the login page")
        self.post("/account/login/", "mistyped login", {"username": username, "password": "wrong"}, 200)
        self.together("mistyped")
        self.post("/account/login/", "login", {"username": username, "password": password}, 302)
        self.get(self.exam, "exam page")
        self.together("logged in")
        onward = self.post(f"{self.exam}start/", "start", {}, 302).headers["Location"]
        for number in range(self.questions):
            self.get(onward, "question")
            self.together(f"at question {number}")
            counts["sent"] += 1
            onward = self.post(onward, "answer", {"choice": random.randrange(4)}, 302).headers["Location"]
            counts["acknowledged"] += 1
        self.together("at the end")
        self.post(onward, "hand in", {}, 302)
        counts["handed in"] += 1
        raise StopUser
