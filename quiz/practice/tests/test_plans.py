from datetime import timedelta

import pytest
from django.utils import timezone

from quiz.accounts.models import User
from quiz.practice.models import Answer, Exam, Plan
from quiz.practice.plans import progress
from quiz.practice.tests.playing import start_today, study

pytestmark = pytest.mark.usefixtures("bank")


def set_plan(client, days, exam="civil"):
    return client.post(
        "/exams/", {"exam": exam, "date": timezone.localdate() + timedelta(days=days)}, follow=True
    )


@pytest.mark.parametrize("exam", Exam.values)
def test_meeting_the_target_each_day_covers_the_exams_idioms_by_its_date(client, exam):
    set_plan(client, 3, exam)
    for days_left in (3, 2, 1):
        target = (today := client.get("/").context["lesson"].plan).daily_target
        assert today.days_left == days_left and today.left_today == target > 0
        while today.left_today:
            assert not client.get("/").context["lesson"].is_done
            study(client)
            today = client.get("/exams/").context["plan"]
            assert today.daily_target == target
        assert today.done_today >= target and (today.idioms_met == today.idioms or days_left > 1)
        assert "Done for today" in client.get("/").text
        Answer.objects.update(answered_at=timezone.now() - timedelta(days=1))
        Plan.objects.update(date=timezone.localdate() + timedelta(days=days_left - 1))
    assert "The day of your exam has come" in client.get("/exams/").text


def test_missed_days_raise_the_target(client):
    early = set_plan(client, 10).context["plan"]
    assert progress(Plan.objects.get(), timezone.now() + timedelta(days=8)).daily_target > early.daily_target


@pytest.mark.parametrize("days", [0, -1, 4000])
def test_a_date_that_cannot_be_planned_for_is_refused(client, days):
    assert "Choose a day after today" in set_plan(client, days).text and not User.objects.exists()


def test_a_plan_can_be_changed_and_dropped(client):
    set_plan(client, 5)
    set_plan(client, 9, "gaokao")
    assert Plan.objects.get().exam == "gaokao"
    assert start_today(client, study_list="level-1").exam == ""
    assert start_today(client, study_list="gaokao").exam == "gaokao"
    client.post("/exams/", {"drop": ""})
    lesson = client.get("/").context["lesson"]
    assert not Plan.objects.exists() and lesson.goal.slug == "gaokao" and lesson.plan is None
