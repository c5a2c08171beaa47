from django.test import Client
from django.urls import reverse

from quiz.accounts.models import User
from quiz.classes import members

from .papers import RIGHT, sit, url


def test_a_visitor_is_shown_both_ways_in(client, db):
    page = client.get(url("home")).text
    assert "For pupils" in page and "For teachers" in page and url("enter_code") in page


def test_a_teacher_makes_a_class_once_and_finds_the_sets(teacher):
    first, second = (teacher.post(url("new"), {"name": "初二（1）班"}) for _ in range(2))
    assert first.url == teacher.user.classrooms.get().get_absolute_url()
    assert "You already have a class of this name" in second.text
    page = teacher.get(url("home")).text
    assert "初二（1）班" in page and reverse("problems:sets") in page


def test_a_class_needs_a_name_and_classes_are_limited(teacher, classroom, monkeypatch):
    assert "This field is required" in teacher.post(url("new"), {"name": " "}).text
    monkeypatch.setattr(members, "MAX_CLASSES", 1)
    assert "at most 1 classes" in teacher.post(url("new"), {"name": "二班"}).text


def test_an_account_that_a_teacher_issued_starts_no_class(issue):
    client = Client()
    client.force_login(User.objects.get(username=issue("张伟")[0].username))
    assert url("new") not in client.get(url("home")).text
    assert client.post(url("new"), {"name": "我的班"}).status_code == 403


def test_a_pupil_sees_what_is_to_do_and_a_score_only_after_release(pupil, exam, clock, client_for):
    assert [result.assignment for result in pupil.get(url("home")).context["to_do"]] == [exam]
    assert exam.title not in client_for("stranger").get(url("home")).text
    sit(pupil, exam, RIGHT)
    page = pupil.get(url("home")).text
    assert "Waiting for the results" in page and "5/5" not in page
    clock.advance(hours=3)
    assert "5/5" in pupil.get(url("home")).text
