import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import sleep

from chengyu_site.lane import Lane


def test_quick_requests_never_overlap():
    lane, inside, seen = Lane(1, head_start=60), [], []

    def request(number):
        with suppress(ValueError), lane.take():
            inside.append(number)
            sleep(0.001)
            seen.append(len(inside))
            inside.remove(number)
            if number % 2:
                raise ValueError

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(request, range(40)))
    assert seen == [1] * 40


def test_a_slow_request_is_overtaken():
    lane, overtaken = Lane(1, head_start=0.01), threading.Event()

    def request():
        with lane.take():
            overtaken.set()

    with ThreadPoolExecutor(1) as pool, lane.take():
        pool.submit(request)
        assert overtaken.wait(30)
