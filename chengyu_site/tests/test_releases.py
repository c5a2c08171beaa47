"""What a release has written must open whole. make_release_backup.py stores them."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from chengyu_site.tests.servers import Site
from chengyu_site.tests.visitors import Visitor
from quiz.papers.importing import read_file
from quiz.papers.tests.papers import IDIOMS

pytestmark = pytest.mark.parametrize("version", ["0.1.0"])

RELEASES = Path(__file__).parent / "releases"
# What a new release's content replaces, and what Django keeps for itself.
REPLACED = ("idioms_", "problems_problem", "problems_contentversion", "sqlite_", "django_migr", "auth_perm")


def rows_of(site, table, columns):
    return set(site.query(f"SELECT {columns} FROM {table}"))


def users_tables(site):
    """The columns of each table that holds what users did."""
    names = [name for (name,) in site.query("SELECT name FROM sqlite_master WHERE type = 'table'")]
    tables = [name for name in names if not name.startswith(REPLACED)]
    return {
        table: ", ".join(f'"{column[1]}"' for column in site.query(f"PRAGMA table_info({table.split()[0]})"))
        for table in [*tables, "problems_problemset", "problems_problem WHERE problem_set_id IS NOT NULL"]
    }


def test_the_database_of_a_release_opens_whole(tmp_path, version):
    facts = json.loads((RELEASES / f"{version}.json").read_text())
    shutil.unpack_archive(RELEASES / f"{version}.zip", tmp_path)
    site = Site(tmp_path)
    tables = users_tables(site)
    before = {table: rows_of(site, table, columns) for table, columns in tables.items()}
    assert all(before[table] for table in ("practice_answer", "practice_memory", "classes_response"))
    site.manage("prepare")
    for table, columns in tables.items():
        assert rows_of(site, table, columns) >= before[table], table
    assert site.count("idioms_idiom") > 30_000

    # The stored session is as old as the release.
    site.query("UPDATE django_session SET expire_date = '2999-01-01 00:00:00'")
    with site.serving():
        guest = Visitor(site)
        guest.session.cookies.set("sessionid", facts["guest_session"])
        exported = guest.get("/account/download/").json()
        for part in ("answers", "idioms", "reports"):
            for old, new in zip(facts["guest_export"][part], exported[part], strict=True):
                assert old.items() <= new.items()
        for round_, number in site.query("SELECT round_id, number FROM practice_step WHERE number < 3"):
            assert guest.get(f"/rounds/{round_}/{number}/").ok
        assert all(guest.get(page).ok for page in ("/notebook/", "/list/", "/progress/", "/scoreboard/"))
        for idiom, definition in facts["edited"].items():
            assert definition in guest.get(f"/idioms/{idiom}/").text
        for username, password in facts["logins"].items():
            person = Visitor(site)
            person.post("/account/login/", {"username": username, "password": password})
            assert "测验" in person.get(facts["exam"]).text


def test_the_backup_of_a_release_is_restored_whole(tmp_path, version):
    shutil.unpack_archive(RELEASES / f"{version}.zip", tmp_path / "then")
    then, now = Site(tmp_path / "then"), Site(tmp_path / "now")
    now.manage("restore", RELEASES / f"{version}.zip")
    for table, columns in users_tables(then).items():
        assert rows_of(now, table, columns) >= rows_of(then, table, columns), table
    assert (now.data_dir / "secret_key").read_text() == (then.data_dir / "secret_key").read_text()


@pytest.mark.parametrize("name", ["set.docx", "set.xlsx", "set.jsonl"])
def test_a_set_that_a_release_exported_is_imported_whole(version, name):
    with zipfile.ZipFile(RELEASES / f"{version}-exports.zip") as exports:
        reading, problems = read_file(exports.read(name), IDIOMS), json.loads(exports.read("problems.json"))
    assert reading.skipped == []
    assert [[draft.content, draft.answer, draft.explanation] for draft in reading.drafts] == problems
