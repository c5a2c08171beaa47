"""Using a running site over HTTP."""

import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import requests

PASSWORD = "a long enough password"


class Visitor:
    def __init__(self, site):
        self.site, self.session = site, requests.Session()
        self.get("/")

    def get(self, path):
        return self.session.get(self.site.url + path, timeout=120)

    def post(self, path, data=None, **options):
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"]}
        return self.session.post(self.site.url + path, data, headers=headers, timeout=120, **options)

    def register(self, name):
        fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        assert self.post("/account/register/", fields, allow_redirects=False).status_code == 302
        return self

    def start_round(self):
        """The address of the round."""
        return self.post("/rounds/", {"mode": "random"}, allow_redirects=False).headers["Location"]

    def answer(self, round_, number):
        return self.post(f"{round_}{number}/", {"choice": 0}, allow_redirects=False)

    def next_question(self, round_):
        return urlsplit(self.get(round_).url).path

    def answers(self):
        return self.get("/account/download/").json()["answers"]


class Player:
    """Answers until `playing` is cleared or an expected outage comes, noting what was acknowledged."""

    def __init__(self, site):
        self.visitor, self.acknowledged, self.playing = Visitor(site), set(), True
        self.expects_outage = False

    def play(self):
        try:
            while self.playing:
                round_ = self.visitor.start_round()
                for number in range(1, 11):
                    status = self.visitor.answer(round_, number).status_code
                    # A page worker that outlives the model's turns down what was waiting for the model.
                    if status == 503 and self.expects_outage:
                        return
                    assert status == 302
                    self.acknowledged.add((int(round_.split("/")[2]), number))
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            if not self.expects_outage:
                raise


def stored_answers(site):
    return set(
        site.query("SELECT round_id, number FROM practice_step s JOIN practice_answer ON step_id = s.id")
    )


def assert_nothing_is_half_made(site):
    assert set(site.query("SELECT COUNT(*) FROM practice_step GROUP BY round_id")) == {(10,)}
    assert site.count("practice_round") * 10 == site.count("practice_step")
    assert site.query("SELECT SUM(answers) FROM practice_tally") == [
        (site.count("practice_answer WHERE is_first"),)
    ]
    assert site.query("SELECT SUM(hits + misses) FROM practice_memory") == [(site.count("practice_answer"),)]


def assert_double_taps_count_once(one, other):
    """Each tap has a connection of its own, to one of the two servers. A browser drops the first reply."""
    browser, name = requests.Session(), f"tapper{secrets.token_hex(4)}"

    def double_tap(page, path=None, **fields):
        fields["csrfmiddlewaretoken"] = re.search(r'token" value="(\w+)"', browser.get(one.url + page).text)[
            1
        ]
        options = {"data": fields, "cookies": browser.cookies.copy(), "allow_redirects": False}
        with ThreadPoolExecutor(2) as pool:
            first, second = pool.map(lambda s: requests.post(s.url + (path or page), **options), [one, other])
        assert (first.status_code, second.status_code) == (302, 302)
        assert first.headers["Location"] == second.headers["Location"]
        browser.cookies.update(second.cookies)

    tables = ("accounts_user", "practice_round", "problems_problemset")
    before = [one.count(table) + 1 for table in tables]
    double_tap("/", "/rounds/", mode="random")
    double_tap("/account/register/", username=name, password1=PASSWORD, password2=PASSWORD)
    double_tap("/", "/account/logout/")
    double_tap("/account/login/", username=name, password=PASSWORD)
    double_tap("/sets/draw/", title="期中", kind="cloze", count=5)
    assert [one.count(table) for table in tables] == before
    assert browser.get(f"{other.url}/account/download/").json()["username"] == name
