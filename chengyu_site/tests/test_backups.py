import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from chengyu_site.database.scratch import scratch_folder
from chengyu_site.tests.servers import Site, wait_until
from chengyu_site.tests.visitors import Player, assert_nothing_is_half_made, stored_answers


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("small"), DJANGO_SUPERUSER_PASSWORD="a long enough password")
    site.manage("createsuperuser", "--noinput", "--username=head", "--email=")
    site.backup = Path(site.manage("backup", tmp_path_factory.mktemp("backups")))
    return site


@pytest.fixture
def school(small, tmp_path):
    return small.copy_to(tmp_path / "school")


def users(site):
    return [name for (name,) in site.query("SELECT username FROM accounts_user")]


def test_a_backup_made_under_load_restores_elsewhere_with_its_guests_logged_in(own_site, tmp_path):
    with ThreadPoolExecutor(4) as pool, own_site.serving():
        players = [Player(own_site) for _ in range(4)]
        games = [pool.submit(player.play) for player in players]
        wait_until(lambda: all(player.acknowledged for player in players), 120)
        before = set().union(*(player.acknowledged for player in players))
        backup = Path(own_site.manage("backup"))
        for player, game in zip(players, games, strict=True):
            player.playing = False
            game.result()
        assert "Stop it first" in own_site.refusal("restore", backup)
    assert backup.stat().st_mode & 0o077 == 0

    elsewhere = Site(tmp_path / "another machine")
    elsewhere.manage("restore", backup)
    assert stored_answers(elsewhere) >= before
    assert_nothing_is_half_made(elsewhere)
    with elsewhere.serving():
        players[0].visitor.site = elsewhere
        assert players[0].visitor.answers()


def test_a_restore_can_be_undone(small, school):
    school.query("UPDATE accounts_user SET username = 'later'")
    school.manage("restore", small.backup)
    assert users(school) == ["head"]
    [kept] = (school.data_dir / "backups").iterdir()
    school.manage("restore", kept)
    assert users(school) == ["later"]


def test_a_damaged_database_is_reported_and_can_be_restored(small, school):
    school.database.write_bytes(b"not a database" * 1000)
    assert "damaged" in school.refusal()
    school.manage("restore", small.backup)
    assert users(school) == ["head"]
    [kept] = (school.data_dir / "backups").glob("damaged-*/chengyu.sqlite3")
    assert kept.read_bytes().startswith(b"not a database")


@pytest.mark.parametrize("fault", ["cut short", "another zip", "no database inside", "an empty database"])
def test_a_bad_backup_changes_nothing(small, school, tmp_path, fault):
    path = tmp_path / "bad.zip"
    if fault == "cut short":
        path.write_bytes(small.backup.read_bytes()[:-200])
    else:
        with zipfile.ZipFile(path, "w") as archive:
            name = "photo.jpg" if fault == "another zip" else "chengyu.sqlite3"
            archive.writestr(name, b"" if fault == "an empty database" else b"x" * 5000)
    assert "Nothing was changed" in school.refusal("restore", path)
    assert users(school) == ["head"]


def test_a_backup_overwrites_nothing(school):
    assert "exists already" in school.refusal("backup", school.database)
    assert users(school) == ["head"]


def test_what_a_killed_backup_left_is_deleted_and_a_running_one_is_not(school):
    folders = [school.data_dir, school.data_dir / "backups"]
    for folder in folders:
        (folder / ".unfinished-killed").mkdir(parents=True)
        (folder / ".unfinished-killed" / "chengyu.sqlite3").touch()
    school.manage("prepare", "--no-content")
    assert not list(school.data_dir.rglob(".unfinished-*"))
    with scratch_folder(folders[1]) as running:
        (running / "chengyu.sqlite3").touch()
        shutil.copytree(running, folders[1] / ".unfinished-killed")
        school.manage("backup")
        assert list(school.data_dir.rglob(".unfinished-*")) == [running]


def test_a_server_backs_up_daily_and_keeps_the_last_seven(prepared, tmp_path):
    site = prepared.copy_to(tmp_path / "data", CHENGYU_DAILY_BACKUPS="")
    folder = site.data_dir / "backups"
    folder.mkdir(exist_ok=True)
    earlier = [folder / f"daily-2020010{day}.zip" for day in range(1, 10)]
    own = [folder / "chengyu-20190101-000000.zip", folder / "daily-keep.zip"]
    for path in earlier + own:
        path.touch()
    with site.started():
        wait_until(lambda: not any(path.exists() for path in earlier[:3]))
    [today] = set(folder.iterdir()) - {*earlier, *own}
    assert all(path.exists() for path in earlier[3:] + own)
    shutil.unpack_archive(today, tmp_path / "copy")
    assert Site(tmp_path / "copy").count("idioms_idiom") == site.count("idioms_idiom")


def test_an_upgrade_backs_up_before_it_migrates(school, tmp_path):
    school.manage("prepare", "--no-content")
    assert not (school.data_dir / "backups").exists()
    school.manage("migrate", "sessions", "zero")
    school.manage("prepare", "--no-content")
    assert school.count("django_session") == 0
    [backup] = (school.data_dir / "backups").iterdir()
    shutil.unpack_archive(backup, tmp_path / "before")
    before = Site(tmp_path / "before")
    assert users(before) == ["head"] and before.count("sqlite_master WHERE name = 'django_session'") == 0


def test_an_upgrade_that_fails_half_way_changes_nothing(school):
    for app in ("admin", "sessions"):
        school.manage("migrate", app, "zero")
    school.query("CREATE TABLE django_session (in_the_way INTEGER)")
    before = school.query("SELECT * FROM sqlite_master"), school.query("SELECT * FROM django_migrations")
    assert school.attempt("prepare", "--no-content").returncode != 0
    assert (
        school.query("SELECT * FROM sqlite_master"),
        school.query("SELECT * FROM django_migrations"),
    ) == before


def test_a_database_of_a_later_release_is_refused(school):
    school.query("INSERT INTO django_migrations (app, name, applied) VALUES ('practice', '9999_later', 0)")
    assert "later release" in school.refusal()
