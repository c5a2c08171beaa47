import json

import pytest
from django.core.serializers.json import DjangoJSONEncoder

from quiz.accounts.export import personal_data
from quiz.system.client import system

from .papers import EXPLANATION, RIGHT, WRONG, misses, sit, url


def everything_seen(client, exam):
    addresses = [url("home"), url("assignment", exam), url("hand_in", exam), "/notebook/", "/scoreboard/"]
    addresses += [url(name, exam, number) for name in ("question", "review") for number in RIGHT]
    pages = [client.get(address, follow=True).text for address in addresses]
    return "".join(pages) + json.dumps(personal_data(client.user), cls=DjangoJSONEncoder, ensure_ascii=False)


@pytest.mark.parametrize("hand_in", [False, True])
def test_key_marks_system_and_highlights_are_hidden_until_release(exam, pupil, teacher, hand_in):
    secrets = [EXPLANATION, system.version(), "heat-", "✗ Wrong", "✓ Key", '"correct": false', '"key"']
    sit(pupil, exam, WRONG, hand_in)
    before = everything_seen(pupil, exam)
    assert [secret for secret in secrets if secret in before] == [] and misses(pupil) == {}
    teacher.post(url("release", exam))
    after = everything_seen(pupil, exam)
    assert [secret for secret in secrets if secret not in after] == []


def test_the_deadline_releases_results_and_misses_reach_the_notebook_once(exam, pupil, clock):
    sit(pupil, exam, RIGHT | {1: 0}, hand_in=False)
    clock.advance(hours=3)
    assert "画蛇添足" in pupil.get("/notebook/anki/").text
    assert pupil.get(url("assignment", exam)).context["result"].score == 4
    assert misses(pupil) == {"画蛇添足": 1}


def test_results_held_back_stay_hidden_after_the_deadline(assign, pupil, clock):
    exam = assign(releases_at_deadline="")
    sit(pupil, exam, WRONG)
    clock.advance(days=30)
    assert EXPLANATION not in everything_seen(pupil, exam) and misses(pupil) == {}


def test_a_released_exam_explains_unanswered_questions_too(exam, pupil, clock):
    sit(pupil, exam, {})
    clock.advance(hours=3)
    page = pupil.get(url("review", exam, 1)).text
    assert "You did not answer" in page and EXPLANATION in page


def test_overdue_practice_keeps_the_keys_of_unanswered_questions(assign, pupil, clock):
    practice = assign(mode="practice")
    sit(pupil, practice, {2: 0})
    clock.advance(hours=3)
    assert "画蛇添足" not in everything_seen(pupil, practice)


def test_the_download_holds_only_the_users_own_answers(practice, pupil, enrol):
    sit(pupil, practice, {1: 0})
    sit(enrol("王芳"), practice, RIGHT)
    data = personal_data(pupil.user)
    [record] = data["class_answers"]
    assert (record["choice"], record["key"], record["model_version"]) == (0, 1, system.version())
    assert data["classes"] == [{"name": "林小雨", "class_name": "高一（3）班"}]


def test_the_download_with_its_keys_waits_until_the_exam_is_handed_in(practice, exam, pupil):
    sit(pupil, practice, RIGHT)
    sit(pupil, exam, {}, hand_in=False)
    assert (pupil.get("/account/download/").status_code, pupil.get("/account/").status_code) == (403, 200)
    pupil.post(url("hand_in", exam))
    assert len(pupil.get("/account/download/").json()["class_answers"]) == len(RIGHT)
