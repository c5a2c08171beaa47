from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from quiz.accounts.models import User
from quiz.idioms.models import Idiom
from quiz.practice.days import idiom_of_the_day, streak
from quiz.practice.models import Answer, Memory, Round
from quiz.practice.tests.playing import play, reply, start, start_today, steps, study
from quiz.problems.models import Problem

pytestmark = pytest.mark.usefixtures("bank")


def asked_idiom(step):
    return step.question.form.tested_idioms(step.key)[0]


def next_day():
    Answer.objects.update(answered_at=timezone.now() - timedelta(days=1))
    Memory.objects.update(due=timezone.now())


def test_a_newcomer_is_asked_for_a_goal_before_they_become_a_guest(client):
    for fields in ({}, {"study_list": "no-such-list"}):
        assert "What do you want to learn?" in client.post("/today/", fields, follow=True).text
    assert not User.objects.exists()


def test_a_lesson_reviews_then_teaches_then_asks_what_it_taught(client):
    first = study(client, study_list="level-1")
    assert len(first.cards) == 6 and {*map(asked_idiom, steps(first))} == {*first.cards}
    assert "Done for today" in client.get("/").text
    next_day()
    assert "Done for today" not in client.get("/").text

    second, seen = start_today(client), []
    while (page := client.get(second.get_absolute_url(), follow=True)).redirect_chain:
        step = page.context.get("step")
        seen.append(("asked", asked_idiom(step)) if step else ("card", page.context["idiom"].text))
        client.post(page.request["PATH_INFO"], reply(step) if step else {})
    assert {*seen[:6]} == {("asked", idiom) for idiom in first.cards}
    assert seen[6:11] == [("card", idiom) for idiom in second.cards]
    assert {*seen[11:]} == {("asked", idiom) for idiom in second.cards}
    assert {*first.cards}.isdisjoint(second.cards)
    assert {s.problem for s in steps(first) if s.problem}.isdisjoint(s.problem for s in steps(second))
    assert "Done for today" in page.text and "2-day streak" in page.text


def test_a_second_tap_neither_starts_a_lesson_nor_skips_a_card(client):
    round_ = start_today(client, study_list="level-1")
    for _ in range(2):
        assert start_today(client) == round_
        client.post(f"/rounds/{round_.pk}/cards/1/")
    assert client.get(round_.get_absolute_url(), follow=True).context["number"] == 2
    assert Memory.objects.get().is_taught and "Continue Today" in client.get("/").text


def test_a_backlog_of_reviews_leaves_no_room_for_new_idioms(client_for):
    client = client_for("behind")
    for idiom in Idiom.objects.filter(level=2)[:30]:
        client.user.memories.create(idiom=idiom, misses=1, due=timezone.now())
    round_ = start_today(client, study_list="level-1")
    assert round_.cards == [] and 12 < round_.reviews == len(steps(round_)) <= 20


def test_a_finished_list_leads_to_another(client):
    client.post("/list/paste/", {"text": Problem.objects.first().idiom})
    study(client, study_list="mine")
    assert "Choose another list" in client.get("/").text
    assert "You have met every idiom of" in client.post("/today/", follow=True).text


def test_an_answer_in_a_lesson_takes_no_more_queries_than_one_in_a_quiz(client):
    counts = []
    for round_ in (start(client, "confusable", level=2), start_today(client, study_list="level-1")):
        step = next(step for step in steps(round_) if step.problem)
        with CaptureQueriesContext(connection) as queries:
            assert "verdict" in client.post(step.get_absolute_url(), reply(step), HTTP_HX_REQUEST="true").text
        counts.append(len(queries))
    assert counts[1] <= counts[0]


@pytest.mark.parametrize(("right", "level"), [(0, 1), (4, 1), (5, 2), (8, 3), (12, 4)])
def test_a_placement_sets_the_level_and_leaves_no_reviews(client, right, level):
    round_ = play(client, "confusable", right, source="placement")
    assert [step.problem.level for step in steps(round_)] == [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4]
    assert f'value="level-{level}"' in client.get(round_.get_absolute_url()).text
    lesson = start_today(client)
    assert (lesson.study_list, lesson.reviews) == (f"level-{level}", 0)
    assert {step.problem.level for step in steps(start(client))} == {level}


def test_the_streak_counts_the_learners_own_days(client):
    learner = play(client).learner
    # In New York these are the 1st, 3rd and 4th of March; in Shanghai, the 1st, 3rd and 5th.
    times = [datetime(2026, 3, day, hour, tzinfo=UTC) for day, hour in [(1, 14), (3, 14), (4, 20)]]
    for index, answer in enumerate(Answer.objects.all()):
        Answer.objects.filter(pk=answer.pk).update(answered_at=times[index % 3])
    assert streak(learner, times[-1]).days == 1
    with timezone.override("America/New_York"):
        assert [streak(learner, times[-1] + timedelta(days=n)).days for n in range(3)] == [2, 2, 0]


def test_the_browser_names_the_time_zone(client):
    play(client)
    days = {}
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago", "../no/zone"):
        client.cookies["time_zone"] = zone
        days[zone] = client.get("/").context["streak"].week[-1][0]
    assert (
        days["Pacific/Kiritimati"] > days["Pacific/Pago_Pago"] and days["../no/zone"] == timezone.localdate()
    )


def test_the_idiom_of_the_day_comes_round_once_in_turn(client):
    count, today = Idiom.objects.exclude(story="").exclude(level=None).count(), timezone.localdate()
    assert len({idiom_of_the_day(today + timedelta(days=n)) for n in range(count)}) == count > 1
    assert idiom_of_the_day(today).get_absolute_url() in client.get("/").text


def test_the_home_page_lists_every_unfinished_round_until_it_is_put_away(client, client_for):
    rounds = [start(client) for _ in range(5)]
    play(client)
    client.post(steps(rounds[0])[0].get_absolute_url(), {"choice": 0})
    client.post(f"/rounds/{rounds[1].pk}/away/")
    client_for("other").post(f"/rounds/{rounds[2].pk}/away/")
    page = client.get("/").text
    assert [f'href="{r.get_absolute_url()}"' in page for r in Round.objects.order_by("pk")] == [
        1,
        0,
        1,
        1,
        1,
        0,
    ]
    assert "1/10" in page


def test_a_translation_is_shown_only_after_answering(client):
    Problem.objects.update(translation="In plain English.")
    step = steps(start(client))[0]
    pages = [step.get_absolute_url(), f"/idioms/{step.problem.idiom}/"]
    assert not any("In plain English." in client.get(url).text for url in pages)
    client.post(step.get_absolute_url(), reply(step))
    assert all("In plain English." in client.get(url).text for url in pages)


def test_a_lesson_goes_on_past_an_entry_that_has_left_the_dictionary(client):
    round_ = start_today(client, study_list="level-1")
    Idiom.objects.filter(text=round_.cards[0]).delete()
    assert client.get(round_.get_absolute_url(), follow=True).context["idiom"].text == round_.cards[1]
