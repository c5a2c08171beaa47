"""Starting the server, and what it says when it cannot work."""

import resource
import shutil
import socket
import sys
from contextlib import ExitStack

import psutil
import pytest
import requests
from django.db import connection

from chengyu_site import health
from chengyu_site.tests.servers import ROOT, Site
from chengyu_site.tests.visitors import Visitor


def test_a_port_in_use_is_named_before_any_set_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        site = Site(tmp_path, PORT=str(port))
        assert f"Port {port} is in use" in site.refusal()
    assert not site.database.exists()


@pytest.mark.parametrize(
    "variable",
    [
        {"PORT": "eighty"},
        {"CHENGYU_HTTPS": "yes"},
        {"CHENGYU_MODEL": "gpt"},
        {"CHENGYU_TIME_ZONE": "Beijing"},
        {"CHENGYU_HOSTS": "https://school.example"},
        {"DATABASE_URL": "school.example"},
    ],
    ids=str,
)
def test_a_wrong_variable_is_named(tmp_path, variable):
    assert next(iter(variable)) in Site(tmp_path, **variable).refusal("check")


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "CHENGYU_DATA_DIR" in Site(tmp_path / "file" / "data").refusal("prepare")


def test_an_administrator_can_be_made_before_the_first_start(tmp_path):
    site = Site(tmp_path, DJANGO_SUPERUSER_PASSWORD="a long enough password")
    site.manage("createsuperuser", "--noinput", "--username=head", "--email=")
    [(name, password)] = site.query("SELECT username, password FROM accounts_user WHERE is_superuser")
    assert name == "head" and password.startswith("argon2$argon2id$")


def test_a_new_site_has_no_accounts(prepared):
    assert prepared.count("accounts_user") == 0


def test_idle_connections_hold_no_thread(site):
    with ExitStack() as stack:
        for _ in range(200):
            stack.enter_context(socket.create_connection(("127.0.0.1", int(site.environment["PORT"]))))
        assert requests.get(site.url, timeout=20).ok


def test_clients_that_never_close_hold_up_nobody(site):
    """gunicorn alone waits two seconds for each, as for a phone that has timed out."""
    with ExitStack() as stack:
        for _ in range(24):
            client = socket.create_connection(("127.0.0.1", int(site.environment["PORT"])))
            stack.enter_context(client).sendall(b"GET /static/icon.svg HTTP/1.0\r\n\r\n")
        client.settimeout(10)
        assert b"200 OK" in client.recv(100)
        assert requests.get(site.url, timeout=10).ok


def test_a_disk_without_free_space_is_not_ready(client, db, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL's disk is out of the site's sight")
    monkeypatch.setattr(health, "LEAST_FREE_BYTES", 2**62)
    assert "disk is full" in client.get("/healthz").json()["error"]


def test_the_model_has_nothing_of_the_bank_left_to_answer_once_the_site_is_ready(prepared, tmp_path):
    with prepared.copy_to(tmp_path, CHENGYU_PRECOMPUTE="1").serving() as site:
        stored = site.count("problems_prediction")
        visitor = Visitor(site)
        assert visitor.answer(visitor.start_round(), 1).status_code == 302
        assert site.count("problems_prediction") == stored > site.count("problems_problem")


def test_a_disk_that_takes_no_more_is_reported_and_the_site_recovers(own_site):
    with own_site.serving():
        visitor = Visitor(own_site)
        round_ = visitor.start_round()
        visitor.answer(round_, 1)
        for worker in own_site.workers():
            worker.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
        for refused in (visitor.answer(round_, 2), Visitor(own_site).post("/rounds/", {"mode": "random"})):
            assert refused.status_code == 507 and "disk is full" in refused.text
        assert visitor.get("/scoreboard/").ok
        assert not own_site.health()["ready"] and "free space" in own_site.health()["error"]
        for worker in own_site.workers():
            worker.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
        assert visitor.answer(round_, 2).status_code == 302
        assert len(visitor.answers()) == 2 and own_site.health()["ready"]


def test_a_backup_that_does_not_fit_says_so_and_leaves_no_file(own_site):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    assert "free space" in own_site.refusal("backup", preexec_fn=little_room)
    assert not list((own_site.data_dir / "backups").iterdir())


def test_damaged_weights_are_named_and_the_dictionary_still_works(prepared, tmp_path):
    copy = tmp_path / "checkout"
    for name in ("chengyu_site", "quiz", "recommender", "fixtures", "templates", "static"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("corpus", "bert", "tests"))
    weights = copy / "recommender" / "weights" / "bilstm" / "network.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1000])
    site = prepared.copy_to(
        tmp_path / "data", command=[sys.executable, shutil.copy(ROOT / "manage.py", copy)]
    )
    with (tmp_path / "log").open("w") as log, site.started(stderr=log):
        site.wait_for(lambda health: health.get("error"))
        assert not site.health()["ready"] and "damaged" in site.health()["error"]
        visitor = Visitor(site)
        refused = visitor.answer(visitor.start_round(), 1)
        assert refused.status_code == 503 and "damaged" in refused.text
        assert visitor.get("/idioms/画蛇添足/").ok
    said = (tmp_path / "log").read_text()
    assert str(weights) in said and "/healthz" not in said
