import re

import pytest
from django.test import Client

from chengyu_site.tests.database_fixtures import PASSWORD
from quiz.accounts.models import User
from quiz.practice.models import Round
from quiz.practice.tests.playing import play

pytestmark = pytest.mark.django_db


def register(client, username, url="/account/register/"):
    return client.post(url, {"username": username, "password1": PASSWORD, "password2": PASSWORD})


def log_in(username, password, url="/account/login/"):
    return Client().post(url, {"username": username, "password": password})


def test_a_guest_who_registers_stays_the_same_user(client):
    client.post("/account/", {"traditional": "on"})
    guest = User.objects.get()
    assert guest.username not in client.get("/account/register/").text
    register(client, "小明")
    user = User.objects.get()
    assert (user.pk, user.username, user.is_guest, user.traditional) == (guest.pk, "小明", False, True)
    assert client.get("/account/password/").status_code == 200


def test_registering_while_logged_in_leaves_the_first_account_alone(client_for):
    register(client_for("first"), "second")
    assert sorted(User.objects.values_list("username", flat=True)) == ["first", "second"]


def test_a_taken_name_is_refused_and_the_guest_kept(client, client_for):
    client_for("taken")
    client.post("/account/", {})
    assert "already exists" in register(client, "Taken").text
    assert User.objects.filter(is_guest=True).count() == 1


def test_nobody_is_sent_to_another_site(client):
    assert register(client, "me", "/account/register/?next=https://example.com/").url == "/"
    assert log_in("me", PASSWORD, "/account/login/?next=//example.com/").url == "/"
    assert log_in("me", PASSWORD, "/account/login/?next=/notebook/").url == "/notebook/"


def test_guessing_locks_one_account_and_not_the_classroom(client_for):
    client_for("target")
    client_for("classmate")
    for _ in range(10):
        log_in("target", "guess")
    assert log_in("target", PASSWORD).status_code == 429
    assert log_in("classmate", PASSWORD).status_code == 302


@pytest.mark.parametrize(("mine", "kept"), [("yes", 10), ("no", 0)])
def test_a_guests_answers_enter_an_account_only_if_its_owner_claims_them(
    bank, client, client_for, mine, kept
):
    user = client_for("me").user
    play(client)
    asked = client.post(
        "/account/login/?next=/notebook/", {"username": "me", "password": PASSWORD}, follow=True
    )
    assert asked.context["history"].answers == 10 and not user.answers.exists()
    assert "less than a minute ago" in asked.text
    assert "holds a guest’s history" in client.get("/").text
    for choice in (mine, "yes"):
        assert (
            client.post("/account/guest/", {"mine": choice, "next": asked.context["next"]}).url
            == "/notebook/"
        )
    assert user.answers.count() == kept and "holds a guest’s history" not in client.get("/").text


def test_a_guest_without_a_history_is_not_asked_about(client, client_for):
    client_for("me")
    client.post("/account/", {})
    assert client.post("/account/login/", {"username": "me", "password": PASSWORD}).url == "/"


def test_registering_afresh_leaves_the_guests_answers_behind(bank, client):
    play(client)
    client.post(
        "/account/register/", {"username": "me", "password1": PASSWORD, "password2": PASSWORD, "afresh": "on"}
    )
    assert not User.objects.get(username="me").answers.exists()


def test_case_counts_neither_for_logging_in_nor_for_the_lock_out(client_for):
    client_for("zhangwei28")
    assert log_in("Zhangwei28", PASSWORD).status_code == 302
    for username in ["Zhangwei28", "ZHANGWEI28"] * 5:
        log_in(username, "guess")
    assert log_in("zhangwei28", PASSWORD).status_code == 429


def test_accounts_that_differ_only_in_case_stay_apart(client_for):
    users = [client_for(username).user for username in ("anna", "Anna")]
    assert [log_in(user.username, PASSWORD).wsgi_request.user for user in users] == users


def entrances(response):
    return re.findall(r'href="(/account/(?:login|register)/[^"]*)"', response.text)


def test_the_links_for_logging_in_and_registering_lead_back(client):
    client.post("/account/", {})
    login, registration = entrances(client.get("/account/?a=1&b=2"))
    assert entrances(client.get(login)) == [login, registration]
    assert entrances(client.get("/account/delete/")) == ["/account/login/"]
    for sender, query in [("http://testserver/account/", "?next=/account/"), ("https://example.com/", "")]:
        assert entrances(client.post("/live/", headers={"Referer": sender})) == [f"/account/login/{query}"]
    assert register(client, "me", registration).url == "/account/?a=1&b=2"
    assert log_in("me", PASSWORD, login).url == "/account/?a=1&b=2"


@pytest.mark.parametrize("way", ["yes", "no", "afresh", "unanswered"])
def test_a_guests_round_is_returned_to_only_if_it_comes_along(bank, client, client_for, way):
    client_for("me")
    if way == "unanswered":
        client.post("/rounds/", {"mode": "confusable"})
    else:
        play(client)
    page = f"/rounds/{Round.objects.get().pk}/"
    if way == "afresh":
        sent = {"username": "new", "password1": PASSWORD, "password2": PASSWORD, "afresh": "on"}
        response = client.post(f"/account/register/?next={page}", sent)
    else:
        response = client.post(f"/account/login/?next={page}", {"username": "me", "password": PASSWORD})
    if way in ("yes", "no"):
        response = client.post("/account/guest/", {"mine": way, "next": page})
    assert response.url == (page if way == "yes" else "/") and client.get(response.url).status_code == 200
