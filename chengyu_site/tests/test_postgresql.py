"""Several servers on one PostgreSQL database, and getting there from SQLite."""

import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from chengyu_site.tests.servers import Site
from chengyu_site.tests.visitors import Visitor, assert_double_taps_count_once, assert_nothing_is_half_made
from quiz.live.tests.servers import assert_a_game_is_shared

SHARED_KEY = "the same on every server, and at least fifty characters long"


def everything(site):
    rows = json.loads(site.manage("dumpdata", "--exclude=idioms.idiom"))
    return {(row["model"], row["pk"]): row["fields"] for row in rows}


def test_two_servers_start_together_and_share_one_round(postgres, tmp_path, prepared):
    shared = {"DATABASE_URL": postgres.new_database(), "CHENGYU_SECRET_KEY": SHARED_KEY}
    one, other = Site(tmp_path / "one", **shared), Site(tmp_path / "other", **shared)
    with one.started(), other.started():
        one.wait_until_ready()
        other.wait_until_ready()
        assert one.count("idioms_idiom") == prepared.count("idioms_idiom")
        visitor, twin = Visitor(one), Visitor(other)
        round_ = visitor.start_round()
        twin.session.cookies.update(visitor.session.cookies)
        for number in range(1, 6):
            turn = visitor if number % 2 else twin
            assert turn.next_question(round_) == f"{round_}{number}/"
            assert turn.answer(round_, number).status_code == 302
        with ThreadPoolExecutor(2) as pool:
            for number in range(6, 11):
                both = [pool.submit(each.answer, round_, number) for each in (visitor, twin)]
                assert [reply.result().status_code for reply in both] == [302, 302]
        assert_double_taps_count_once(one, other)
        assert_a_game_is_shared(one, other)
        one.kill()
        assert twin.next_question(round_) == round_ and len(twin.answers()) == 10
        assert_nothing_is_half_made(other)

        postgres.stop()
        try:
            assert "database" in other.health()["error"]
            assert twin.get("/progress/").status_code == 503
            assert "DATABASE_URL" in one.refusal()
        finally:
            postgres.start()
        assert twin.get("/progress/").ok


def test_a_site_moves_from_sqlite_and_is_backed_up_and_restored_there(postgres, own_site, tmp_path):
    with own_site.serving():
        visitor = Visitor(own_site)
        round_ = visitor.start_round()
        visitor.answer(round_, 1)
    backup = own_site.manage("backup")
    moved = Site(tmp_path / "moved", DATABASE_URL=postgres.new_database())
    moved.manage("restore", backup)
    assert everything(moved) == everything(own_site)
    assert moved.count("idioms_idiom") == own_site.count("idioms_idiom")

    with moved.serving():
        visitor.site = moved
        visitor.answer(round_, 2)
        visitor.answer(visitor.start_round(), 1)
        backup = moved.manage("backup")
        visitor.answer(round_, 3)
        assert len(visitor.answers()) == 4
    moved.manage("restore", backup)
    assert moved.count("practice_answer") == 3
    assert_nothing_is_half_made(moved)
    assert "Set DATABASE_URL" in own_site.refusal("restore", backup)


def test_a_backup_by_a_newer_client_restores_to_an_older_server(postgres, tmp_path):
    client = os.environ.get("NEWER_POSTGRESQL")
    if not client and not os.environ.get("CI"):
        pytest.skip("name the programs' folder of PostgreSQL 17 or later in NEWER_POSTGRESQL")
    site = Site(tmp_path, DATABASE_URL=postgres.new_database(), PATH=f"{client}:{os.environ['PATH']}")
    site.manage("createsuperuser", "--noinput", "--username=head", "--email=")
    backup = site.manage("backup")
    assert b"SET transaction_timeout" in zipfile.Path(backup, "chengyu.sql").read_bytes()
    assert site.count("pg_settings WHERE name = 'transaction_timeout'") == 0, "the server must be 16 or older"
    site.query("DELETE FROM accounts_user")
    site.manage("restore", backup)
    assert site.count("accounts_user") == 1


def test_a_restore_leaves_another_programs_database_alone(postgres, prepared, tmp_path):
    site = Site(tmp_path / "data", DATABASE_URL=postgres.new_database())
    site.query("CREATE TABLE timetable AS SELECT 1 AS lesson")
    assert "another program" in site.refusal("restore", prepared.manage("backup", tmp_path))
    assert site.count("timetable") == 1
