"""SIGKILL at the worst moments."""

import json
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from chengyu_site.tests.servers import Site, wait_until
from chengyu_site.tests.visitors import Player, Visitor, assert_nothing_is_half_made, stored_answers

IMPORTED = 1500


def is_writing(site):
    with closing(sqlite3.connect(site.database, timeout=0)) as database:
        try:
            database.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def kill_while_writing(site, after=0.02):
    wait_until(lambda: is_writing(site), pause=0.002)
    time.sleep(after)
    site.kill()


@pytest.mark.parametrize("whom", ["every process", "only the parent"])
def test_every_acknowledged_answer_outlives_a_kill_under_load(own_site, whom):
    with ThreadPoolExecutor(8) as pool, own_site.serving():
        players = [Player(own_site) for _ in range(8)]
        games = [pool.submit(player.play) for player in players]
        wait_until(lambda: all(len(player.acknowledged) > 10 for player in players), 120)
        for player in players:
            player.expects_outage = True
        own_site.kill() if whom == "every process" else own_site.process.kill()
        with own_site.started():
            for game in games:
                game.result(60)
            own_site.wait_until_ready()
            assert all(len(p.visitor.answers()) >= len(p.acknowledged) for p in players)
    assert stored_answers(own_site) >= set().union(*(player.acknowledged for player in players))
    assert own_site.query("PRAGMA integrity_check") == [("ok",)]
    assert_nothing_is_half_made(own_site)


def test_a_first_set_up_that_is_killed_twice_is_finished_by_the_next_start(tmp_path, prepared):
    site = Site(tmp_path)
    for stage, made in [("Migrating", "sqlite_master"), ("Loading", "idioms_idiom")]:
        with site.started(stderr=subprocess.PIPE, text=True):
            assert any(stage in line for line in site.process.stderr)
            kill_while_writing(site, after=0.15)
        assert site.count(made) == 0
    with site.serving():
        visitor = Visitor(site)
        assert visitor.answer(visitor.start_round(), 1).status_code == 302
    for table in ("idioms_idiom", "problems_problem", "django_migrations", "auth_permission"):
        assert site.count(table) == prepared.count(table)


def test_an_import_that_is_killed_is_wholly_there_or_not_at_all(own_site):
    options = ["画蛇添足", "守株待兔", "对牛弹琴", "亡羊补牢"]
    lines = [{"text": f"第{n}次修改已是____。", "options": options, "answer": 0} for n in range(IMPORTED)]
    files = {"file": ("paper.jsonl", "\n".join(map(json.dumps, lines)))}
    with ThreadPoolExecutor() as pool:
        with own_site.serving():
            teacher = Visitor(own_site).register("teacher")
            pool.submit(teacher.post, "/sets/import/", files=files)
            kill_while_writing(own_site)
        assert own_site.count("problems_previewitem") == IMPORTED * own_site.count("problems_preview")
        with own_site.serving():
            preview = teacher.post("/sets/import/", files=files, allow_redirects=False).headers["Location"]
            pool.submit(teacher.post, preview, {"title": "期末"})
            kill_while_writing(own_site, after=0.1)
        in_sets = "problems_problem WHERE problem_set_id IS NOT NULL"
        assert own_site.count(in_sets) == IMPORTED * own_site.count("problems_problemset")
        with own_site.serving():
            assert teacher.post(preview, {"title": "期末"}).ok
    assert (own_site.count("problems_problemset"), own_site.count(in_sets)) == (1, IMPORTED)
