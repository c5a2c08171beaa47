from dataclasses import replace

import pytest
from axes.models import AccessAttempt
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from chengyu_site.tests.database_fixtures import PASSWORD
from chengyu_site.tests.servers import Site
from quiz.accounts import access, rates
from quiz.accounts.models import User
from quiz.practice.views import home
from quiz.sets.views import previews


def log_in(client, name, password="wrong", **headers):
    return client.post("/account/login/", {"username": name, "password": password}, headers=headers)


def test_null_characters_are_dropped(client, db):
    client.post("/account/register/", {"username": "l\0i", "password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.get().username == "li"
    assert 'value="画蛇"' in client.get("/idioms/", {"q": "画\0蛇"}).text


def test_a_request_past_the_limits_is_refused_with_the_limit(client_for, settings):
    client = client_for("teacher")
    settings.MAX_REQUEST_BYTES, settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 2**20, 2**20
    response = client.post("/sets/import/", {"file": SimpleUploadedFile("a.txt", b"x" * 2 * 2**20)})
    assert response.status_code == 413 and "2 MB" in response.text
    response = client.post("/write/", {"text": "x" * (2**20 + 1)})
    assert response.status_code == 413 and "1 MB" in response.text


def test_a_paper_that_comes_while_three_are_being_read_is_told_so_and_keeps_its_text(client_for, monkeypatch):
    client = client_for("teacher")
    monkeypatch.setattr(previews, "SECONDS_TO_WAIT", 0.01)
    with previews._readings, previews._readings, previews._readings:
        response = client.post("/sets/import/", {"text": "我的试卷"})
    assert (
        response.status_code == 429 and "again in a moment" in response.text and "我的试卷" in response.text
    )
    assert client.post("/sets/import/", {"text": "我的试卷"}).status_code == 200


def test_an_unknown_host_is_told_the_remedy(client, db):
    response = client.get("/", headers={"Host": "elsewhere.example"})
    assert response.status_code == 400 and "CHENGYU_HOSTS" in response.text


@pytest.mark.parametrize("path", ["/", "/admin/login/", "/nowhere/"])
def test_every_page_has_the_strict_policy(client, db, path):
    policy = client.get(path)["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy


@pytest.mark.parametrize(
    "target", ["https://elsewhere.example/", "//elsewhere.example", "/\\elsewhere.example"]
)
def test_no_form_redirects_to_another_site(db, target):
    fields = {"username": "li", "password": PASSWORD, "password1": PASSWORD, "password2": PASSWORD}
    for path in ("/account/register/", "/account/login/", "/account/logout/", "/i18n/setlang/"):
        assert Client().post(path, fields | {"next": target}).url == "/"


def test_wrong_passwords_lock_one_name_however_it_is_typed_and_no_classmate(client_for):
    client_for("li")
    client_for("wang")
    for padding in range(10):
        log_in(Client(), " " * padding + ("ｌｉ" if padding % 2 else "li"))
    assert log_in(Client(), "li", PASSWORD).status_code == 429
    assert log_in(Client(), "wang", PASSWORD).status_code == 302


def test_a_very_long_name_is_only_a_failed_login(client, db):
    assert log_in(client, "ﷺ" * 140).status_code == log_in(client, "x" * 5000).status_code == 200


@pytest.mark.parametrize(
    ("proxies", "forwarded", "seen"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.1, 192.0.2.2", "192.0.2.2"),
        (2, "192.0.2.1, 2001:db8::1, 192.0.2.3", "2001:db8::1"),
        (2, "192.0.2.1", "127.0.0.1"),
        (1, "nonsense", "127.0.0.1"),
    ],
)
def test_only_the_operators_proxies_are_believed(client, db, settings, proxies, forwarded, seen):
    settings.PROXIES = proxies
    log_in(client, "li", **{"X-Forwarded-For": forwarded})
    assert AccessAttempt.objects.get().ip_address == seen


def test_a_class_behind_one_address_meets_no_limit(bank):
    for number in range(60):
        client = Client()
        assert client.post("/rounds/", {"mode": "random"}).status_code == 302
        fields = {"username": f"pupil{number}", "password1": PASSWORD, "password2": PASSWORD}
        assert client.post("/account/register/", fields).status_code == 302
        assert log_in(Client(), f"pupil{number}").status_code == 200
        assert log_in(Client(), f"pupil{number}", PASSWORD).status_code == 302


def test_a_script_that_makes_guests_or_rounds_is_stopped(bank, monkeypatch):
    monkeypatch.setattr(access, "GUESTS_PER_ADDRESS", replace(rates.GUESTS_PER_ADDRESS, limit=2))
    monkeypatch.setattr(home, "ROUNDS_PER_USER", replace(rates.ROUNDS_PER_USER, limit=2))
    one, two, three, elsewhere = Client(), Client(), Client(), Client(REMOTE_ADDR="192.0.2.1")
    replies = [each.post("/rounds/", {"mode": "random"}) for each in (one, two, three, elsewhere, one, one)]
    assert [reply.status_code for reply in replies] == [302, 302, 429, 302, 302, 429]
    assert "ten minutes" in replies[-1].text and User.objects.count() == 3


def test_a_password_cannot_be_guessed_at_from_a_session_left_open(client_for):
    client = client_for("li")
    for _ in range(rates.PASSWORD_CHECKS_PER_USER.limit):
        assert client.post("/account/password/", {"old_password": "guess"}).status_code == 200
    assert client.post("/account/delete/", {"password": "guess"}).status_code == 429


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    site = Site(tmp_path, CHENGYU_HTTPS="1", CHENGYU_HOSTS="school.example")
    assert "no issues (0 silenced)" in site.manage("check", "--deploy", "--fail-level=WARNING")
