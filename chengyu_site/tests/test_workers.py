"""Several processes that share one model."""

import os
import sys
from contextlib import suppress

import psutil
import pytest

from chengyu_site.model_worker import NICENESS
from chengyu_site.tests.servers import wait_until
from chengyu_site.tests.visitors import Visitor

ESSAY = "他的报告已经很完整，再加这一段就是画蛇添足。"


@pytest.fixture
def shared(prepared, tmp_path):
    with prepared.copy_to(tmp_path / "data", CHENGYU_WORKERS="3").serving() as site:
        wait_until(lambda: len(site.workers()) == 4)
        yield site


def hosts(site):
    found = []
    for worker in site.workers():
        with suppress(psutil.NoSuchProcess):
            found += [worker] * any("libtorch" in mapping.path for mapping in worker.memory_maps())
    return found


def visitor_of(site, workers):
    """A visitor keeps its connection, and so its process."""
    for _ in range(500):
        visitor = Visitor(site)
        if any(c.status == psutil.CONN_ESTABLISHED for worker in workers for c in worker.net_connections()):
            return visitor
        visitor.session.close()
    pytest.fail("these processes take no connections")


def test_a_process_without_the_model_serves_all_that_needs_it(shared):
    [host] = hosts(shared)
    visitor = visitor_of(shared, set(shared.workers()) - {host})
    round_ = visitor.start_round()
    assert visitor.answer(round_, 1).status_code == 302
    assert 'class="verdict' in visitor.get(f"{round_}1/").text
    checked = visitor.post("/write/", {"task": "check", "text": ESSAY})
    assert checked.ok and "画蛇添足" in checked.text
    assert visitor.post("/write/", {"text": ESSAY.replace("画蛇添足", "____")}).ok
    assert hosts(shared) == [host]


def test_another_process_takes_over_the_model_of_one_that_dies(shared):
    [host] = hosts(shared)
    host.kill()
    wait_until(lambda: hosts(shared) not in ([], [host]))
    shared.wait_until_ready()
    visitor = Visitor(shared)
    assert visitor.answer(visitor.start_round(), 1).status_code == 302
    assert len(hosts(shared)) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives each thread a priority")
def test_the_model_gives_way_to_pages_only_once_it_has_loaded(site):
    [host] = hosts(site)
    lowered = min(19, os.nice(0) + NICENESS)
    wait_until(lambda: lowered in {os.getpriority(os.PRIO_PROCESS, each.id) for each in host.threads()}, 30)
    assert host.nice() == os.nice(0)
