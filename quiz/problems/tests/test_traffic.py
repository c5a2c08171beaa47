import time
from collections import deque

import pytest
from django.db import transaction

from quiz.problems import traffic


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(traffic, "_latest", deque(maxlen=traffic.RUSH_REQUESTS))
    monkeypatch.setattr(traffic, "RUSH_SECONDS", 600)
    monkeypatch.setattr(time, "sleep", taken.append)
    return taken


def work_after(requests, path="/"):
    for _ in range(requests):
        traffic.note_request({"PATH_INFO": path})
    for _ in traffic.giving_way(range(3)):
        until = time.thread_time() + traffic.SLICE_SECONDS
        while time.thread_time() <= until:
            pass


def test_long_work_pauses_only_in_a_rush(pauses):
    work_after(traffic.RUSH_REQUESTS - 1)
    work_after(traffic.RUSH_REQUESTS, "/healthz")
    assert pauses == []
    work_after(1)
    assert len(pauses) == 3 and min(pauses) > 5 * traffic.SLICE_SECONDS


def test_nothing_pauses_in_a_transaction(pauses, db):
    with transaction.atomic():
        work_after(traffic.RUSH_REQUESTS)
    assert pauses == []
