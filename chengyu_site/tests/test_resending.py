"""Forms that are sent twice. test_every_route.py sends every one; these are the harder cases."""

import base64
import copy
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from chengyu_site import resending
from chengyu_site.tests.database_fixtures import PASSWORD
from chengyu_site.tests.visitors import assert_double_taps_count_once
from quiz.accounts.guests import merge_guest
from quiz.accounts.models import Receipt, User
from quiz.practice import rounds
from quiz.practice.models import Round


def form_of(client, path, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[1]
    return fields | {"csrfmiddlewaretoken": token}


@pytest.fixture
def client(db):
    return Client(enforce_csrf_checks=True)


def test_double_taps_count_once_on_a_running_site(site):
    assert_double_taps_count_once(site, site)


def test_a_form_is_meant_again_after_another_form_or_a_while(client, bank, monkeypatch):
    easy = form_of(client, "/", mode="random")
    for form in (easy, easy, easy | {"mode": "typed"}, easy):
        assert client.post("/rounds/", form).status_code == 302
    assert Round.objects.count() == 3
    monkeypatch.setattr(resending, "DOUBLE_TAP_SECONDS", 0)
    cookies = copy.deepcopy(client.cookies)
    lost = client.post("/rounds/", easy)
    client.cookies = cookies
    assert client.post("/rounds/", easy).url == lost.url and Round.objects.count() == 4


def test_another_file_is_another_form(client_for):
    teacher = client_for("teacher")
    form, cookies = form_of(teacher, "/sets/import/"), copy.deepcopy(teacher.cookies)

    def upload(key):
        teacher.cookies = copy.deepcopy(cookies)
        paper = f"1. 真是____。\nA. 画蛇添足 B. 守株待兔\n答案：{key}".encode()
        return teacher.post("/sets/import/", form | {"file": SimpleUploadedFile("a.txt", paper)}).url

    assert upload("A") == upload("A") != upload("B")


def test_a_login_is_given_to_no_other_browser_and_is_unreadable_in_the_database(client, client_for):
    client_for("li")
    form = form_of(client, "/account/login/", username="li", password=PASSWORD)
    session = client.post("/account/login/", form).cookies["sessionid"].value
    other = Client(enforce_csrf_checks=True)
    other.get("/")
    assert other.post("/account/login/", form).status_code == 403 and "sessionid" not in other.cookies
    assert session.encode() not in base64.urlsafe_b64decode(Receipt.objects.get().reply)


def test_a_refused_form_can_be_tried_again(client_for, settings):
    teacher = client_for("teacher")
    form = form_of(teacher, "/sets/new/", title="期中")
    settings.ANYONE_MAY_TEACH = False
    assert teacher.post("/sets/new/", form).status_code == 403
    settings.ANYONE_MAY_TEACH = True
    assert teacher.post("/sets/new/", form).status_code == 302


def test_a_request_from_before_a_login_does_not_log_out(client_for):
    client_for("li")
    guest, late = Client(), Client()
    guest.post("/account/", {})
    late.cookies = copy.deepcopy(guest.cookies)
    guest.post("/account/register/", {"username": "wang", "password1": PASSWORD, "password2": PASSWORD})
    assert "sessionid" not in late.get("/").cookies
    assert guest.post("/account/logout/").cookies["sessionid"].value == ""


@pytest.mark.django_db(transaction=True)
def test_an_answer_whose_guest_is_merged_meanwhile_is_refused_with_the_reason(bank, client_for, monkeypatch):
    guest, account = Client(), client_for("li").user
    round_ = guest.post("/rounds/", {"mode": "random"}).url
    marked_answer = rounds.marked_answer

    def log_in_meanwhile(step, learner, *details):
        merge_guest(User.objects.get(pk=learner.pk), account)
        return marked_answer(step, learner, *details)

    monkeypatch.setattr(rounds, "marked_answer", log_in_meanwhile)
    reply = guest.post(f"{round_}1/", {"choice": 0})
    assert reply.status_code == 409 and "logged in or out" in reply.text
