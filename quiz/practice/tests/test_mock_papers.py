from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from quiz.practice.exams import PAPERS
from quiz.practice.mock_papers import turn_to
from quiz.practice.models import Answer, Exam, Memory, Sitting
from quiz.practice.tests.playing import reply, start, steps

pytestmark = pytest.mark.usefixtures("bank")


def begin(client, exam="civil"):
    round_ = start(client, "confusable", source="mock", exam=exam)
    return round_, f"/exams/paper/{round_.pk}/"


@pytest.mark.parametrize("exam", Exam.values)
def test_nothing_is_shown_until_the_end_and_then_both_scores(client, exam):
    round_, url = begin(client, exam)
    assert PAPERS[exam].questions - 2 <= len(steps(round_)) <= PAPERS[exam].questions
    for step in steps(round_):
        client.post(f"{url}{step.number}/", reply(step, right=False))
        page = client.post(f"{url}{step.number}/", reply(step, step.number > 2), follow=True).text
        assert "verdict" not in page + client.get(step.get_absolute_url(), follow=True).text
    assert not Answer.objects.exists() and not Memory.objects.exists()
    client.post(url)
    result = client.post(url, follow=True)
    score, answers = result.context["score"], Answer.objects.order_by("step__number")
    assert [answer.correct for answer in answers] == [False, False] + [True] * (len(answers) - 2)
    assert score.system_correct == sum(answer.points[2] for answer in answers)
    assert score.answers - score.correct == sum(answer.points[0] for answer in answers[:2])
    assert Memory.objects.filter(misses=1).exists()
    assert "✗ Wrong" in client.get(steps(round_)[0].get_absolute_url()).text
    assert bool(result.context["traps"]) == (exam != "gaokao")


def test_time_is_kept_per_question_and_the_clock_ends_the_paper(client):
    round_, url = begin(client)
    first, second = steps(round_)[:2]
    began = timezone.now() - timedelta(hours=1)
    Sitting.objects.update(ends_at=began + timedelta(seconds=100), opened_at=began)
    for second_of_paper, number, choice in [
        (0, 1, None),
        (20, 1, first.key),
        (20, 2, None),
        (50, 1, None),
        (55, 3, None),
    ]:
        turn_to(Sitting.objects.get(), number, began + timedelta(seconds=second_of_paper), choice)
    result = client.post(f"{url}2/", reply(second), follow=True)
    assert "came after the end" in result.text and result.context["time"] == "1:40"
    assert [step.seconds for step in result.context["steps"][:4]] == [25, 30, 45, 0]
    assert result.context["score"].correct == 1

    # What was left open is wrong on the paper, but is no attempt and no mistake to review.
    assert (
        Answer.objects.filter(is_first=True).count() == 1 and not Memory.objects.filter(misses__gt=0).exists()
    )
    assert "✓ Key" in client.get(second.get_absolute_url()).text
    assert client.get("/progress/").status_code == 200


def test_typing_is_kept_without_moving_the_clock(client):
    round_, url = begin(client, "gaokao")
    first = steps(round_)[0]
    client.get(f"{url}2/")
    assert client.post(f"{url}1/", reply(first) | {"while_typing": ""}).status_code == 204
    assert Sitting.objects.get().open_number == 2
    assert f'value="{first.key[0][0]}"' in client.get(f"{url}1/").text
    client.post(f"{url}1/", {"typed": [""] * len(first.key), "give_up": "1", "while_typing": ""})
    assert Sitting.objects.get().choices == {}


def test_a_second_tap_goes_on_with_the_same_paper_which_nobody_else_can_open(client):
    round_, url = begin(client)
    assert begin(client)[0] == round_
    other = Client()
    begin(other)
    assert {other.get(url).status_code, other.post(url).status_code, other.get(f"{url}1/").status_code} == {
        404
    }


def test_a_marked_paper_is_read_from_one_question_to_the_next(client):
    round_, url = begin(client)
    client.post(url)
    first, second, *_, last = [step.get_absolute_url() for step in steps(round_)]
    assert f'href="{second}" data-key="Enter">Next question' in client.get(first).text
    assert "Next question" not in client.get(last).text
