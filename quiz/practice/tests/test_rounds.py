import re

import pytest
from django.test import Client
from django.utils import timezone

from quiz.idioms.script import to_traditional
from quiz.practice.models import Answer, Mode, Report, Step, Tally
from quiz.practice.rounds import record_answer
from quiz.practice.tests.playing import answer, only_problem, play, start, steps
from quiz.problems.models import Problem
from quiz.system.client import system
from quiz.system.predictions import predictions_for

pytestmark = pytest.mark.usefixtures("bank")
HTMX = {"HX-Request": "true", "HX-Target": "main"}


def without_tokens(response):
    return re.sub(r'value="\w{64}"', "", response.text)


@pytest.mark.parametrize("mode", Mode.values)
def test_a_guest_plays_a_round_of_ten_without_javascript(client, mode):
    round_ = play(client, mode, right=7)
    result = client.get(round_.get_absolute_url())
    points = [len(step.key) if mode == Mode.WRITTEN else 1 for step in steps(round_)]
    assert len(points) == 10
    assert (result.context["score"].answers, result.context["score"].correct) == (
        sum(points),
        sum(points[:7]),
    )
    assert round_.learner.is_guest
    for step in steps(round_):
        page = client.get(step.get_absolute_url()).text
        assert step.answer.prediction.model_version == system.version()
        assert system.version() in page and 'class="heat-5"' in page


@pytest.mark.parametrize("mode", Mode.values)
def test_an_open_question_is_the_same_page_whatever_its_key(client, mode):
    step = steps(start(client, mode))[0]
    before = client.get(step.get_absolute_url())
    other_key = (step.key + 1) % 4 if isinstance(step.key, int) else [["天方夜谭"]]
    Step.objects.filter(pk=step.pk).update(key=other_key)
    Problem.objects.filter(pk=step.problem_id).update(key=other_key, idiom="天方夜谭", slug="天方夜谭-9")
    assert without_tokens(client.get(step.get_absolute_url())) == without_tokens(before)
    assert "no-store" in before["Cache-Control"]


def test_the_system_is_given_no_key(client):
    step = steps(start(client))[0]
    answer(client, step)
    assert set(step.answer.prediction.question.content) == {"text", "options"}


def test_a_second_submit_changes_nothing(client):
    step = steps(start(client))[0]
    answer(client, step, right=False)
    assert not answer(client, step, right=True).context["feedback"].correct
    assert Answer.objects.count() == Tally.objects.get().answers == 1


def test_two_submits_that_both_found_the_step_open_count_once(client):
    round_ = start(client)
    one, other = steps(round_)[0], steps(round_)[0]
    first = record_answer(one, round_.learner, 0, timezone.now())
    second = record_answer(other, round_.learner, 1, timezone.now())
    assert (second.pk, second.choice, Tally.objects.get().answers) == (first.pk, 0, 1)


@pytest.mark.parametrize("choice", ["", "4", "-1", "x", "１"])
def test_a_choice_that_is_not_offered_gets_a_message(client, choice):
    response = client.post(steps(start(client))[0].get_absolute_url(), {"choice": choice})
    assert "Choose one of the options." in response.text
    assert not Answer.objects.exists()


def test_htmx_gets_the_feedback_alone(client):
    response = client.post(steps(start(client))[0].get_absolute_url(), {"choice": 0}, headers=HTMX)
    assert "verdict" in response.text and "<html" not in response.text
    assert "HX-Request" in response["Vary"]


def test_a_round_resumes_at_its_first_open_question(client):
    round_ = start(client)
    answer(client, steps(round_)[0])
    assert client.get(round_.get_absolute_url()).url == steps(round_)[1].get_absolute_url()
    assert client.get("/").context["unfinished"] == [round_]


def test_nobody_else_can_see_or_answer_a_round(client, client_for):
    step = steps(start(client))[0]
    other, url = client_for("other"), step.get_absolute_url()
    assert other.get(step.round.get_absolute_url()).status_code == 404
    assert other.get(url).status_code == other.post(url, {"choice": 0}).status_code == 404
    assert other.post(f"{url}report/", {"reason": "key"}).status_code == 404
    assert "/account/login/" in Client().get(url).url


def test_editing_a_problem_leaves_an_answer_as_it_was_shown(client):
    Problem.objects.update(reasons=[], explanation="", explanation_en="", translation="")
    step = steps(start(client, "confusable"))[0]
    before = without_tokens(answer(client, step))
    step.problem.content = {"text": "另一句话____。", "options": ["一心一意", "三心二意"]}
    step.problem.key = 1
    step.problem.save()
    assert without_tokens(client.get(step.get_absolute_url())) == before


def test_the_result_lists_exactly_where_learner_and_system_differed(client):
    round_ = play(client, right=5)
    expected = [s for s in steps(round_) if s.answer.choice != s.answer.prediction.choice]
    assert expected and client.get(round_.get_absolute_url()).context["differed"] == expected


def test_other_learners_appear_once_five_others_have_answered(client_for):
    only_problem(Problem.objects.filter(kind="cloze").first())
    seen = []
    for number in range(6):
        learner = client_for(f"learner{number}")
        seen.append(answer(learner, steps(start(learner, level=1))[0], right=number < 2))
    assert "Other learners" not in seen[4].text
    assert "Other learners: 40% right (2 of 5)." in seen[5].text


def test_a_wrong_sentence_is_explained_with_its_kind_of_misuse(client):
    feedback = answer(client, steps(start(client, "coherence"))[0], right=False).context["feedback"]
    assert [row.is_misused for row in feedback.sentences] == [
        bool(row.notes[0].kind) for row in feedback.sentences
    ]
    assert all(0 <= row.fit <= 1 and row.strongest for row in feedback.sentences)


def test_a_near_miss_shows_the_wrong_character(client):
    step = steps(start(client, "typed"))[0]
    key = step.key[0][0]
    response = client.post(step.get_absolute_url(), {"typed": key[:3] + "鼎"}, follow=True)
    assert f"{key[:3]}<del>鼎</del>" in response.text


def test_pinyin_left_in_the_box_is_not_marked_wrong(client):
    response = client.post(steps(start(client, "typed"))[0].get_absolute_url(), {"typed": "yi'xin<b>"})
    assert "in Chinese characters" in response.text and "yi&#39;xin&lt;b&gt;" in response.text
    assert not Answer.objects.exists()


def test_giving_up_counts_as_wrong(client):
    client.post(
        steps(start(client, "typed"))[0].get_absolute_url(), {"typed": "", "give_up": "1"}, follow=True
    )
    assert not Answer.objects.get().correct


def test_staff_see_a_report_as_text(client, client_for):
    step = steps(start(client))[0]
    for comment in ("first", "<b>B也可以</b>"):
        client.post(f"{step.get_absolute_url()}report/", {"reason": "ambiguous", "comment": comment})
    staff = client_for("staff", is_staff=True, is_superuser=True)
    assert "&lt;b&gt;B也可以" in staff.get("/admin/practice/report/").text
    assert (
        step.question.content["text"]
        in staff.get(f"/admin/practice/report/{Report.objects.get().pk}/change/").text
    )


def test_the_same_idiom_in_the_other_script_is_no_difference_from_the_system(client):
    round_ = start(client, "typed")
    for step in steps(round_):
        [prediction] = predictions_for([step.question])
        client.post(step.get_absolute_url(), {"typed": [to_traditional(i) for i in prediction.choice]})
    assert client.get(round_.get_absolute_url()).context["differed"] == []
