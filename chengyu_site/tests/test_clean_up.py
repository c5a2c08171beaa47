from datetime import timedelta

from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from quiz.accounts.models import User
from quiz.practice.models import Answer, Round
from quiz.practice.scores import everyone_by_mode
from quiz.practice.tests.playing import play


def test_only_abandoned_guests_and_expired_sessions_go(bank, client_for):
    gone, returning, registered = (play(each).learner for each in (Client(), Client(), client_for("li")))
    long_ago = timezone.now() - timedelta(days=181)
    User.objects.update(date_joined=long_ago)
    Round.objects.update(started_at=long_ago)
    Answer.objects.exclude(learner=returning).update(answered_at=long_ago)
    Session.objects.update(expire_date=long_ago)
    Client().post("/account/")
    newcomer = User.objects.latest("pk")

    call_command("clean_up", "--dry-run")
    assert set(User.objects.all()) == {gone, returning, registered, newcomer}
    call_command("clean_up")
    assert set(User.objects.all()) == {returning, registered, newcomer}
    assert Answer.objects.count() == everyone_by_mode()["random"].answers == 20
    assert Session.objects.count() == 1
