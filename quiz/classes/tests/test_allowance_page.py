import json

import pytest

from quiz.accounts.export import personal_data

from .papers import EXPLANATION, RIGHT, WRONG, misses, report_of, sit, url

TOMORROW = "2027-03-02T12:00"


@pytest.fixture
def allow(teacher, pupil):
    return lambda assignment, **fields: (
        teacher.post(url("allowance", assignment, pupil.member), fields, follow=True).text
    )


def seconds_left(client, exam):
    return client.post(url("start", exam), follow=True).context["seconds_left"]


def test_extra_minutes_are_one_pupils_and_run_past_the_deadline(allow, exam, pupil, enrol, clock):
    assert "+10 min" in allow(exam, extra_minutes=10)
    assert "30 minutes" in pupil.get(url("assignment", exam)).text
    clock.advance(hours=2, minutes=45)
    other = enrol("王芳")
    assert (seconds_left(pupil, exam), seconds_left(other, exam)) == (25 * 60, 15 * 60)
    allow(exam, extra_minutes=15)
    assert seconds_left(pupil, exam) == 30 * 60


def test_the_classs_results_wait_for_a_later_deadline(allow, teacher, exam, pupil, enrol, clock, client):
    other, absent = enrol("王芳"), enrol("缺考")
    sit(other, exam, WRONG, hand_in=False)
    allow(exam, deadline=TOMORROW)
    clock.advance(hours=24)
    assert "last pupil’s deadline" in other.get(url("review", exam, 1), follow=True).text and not misses(
        other
    )
    assert client.post("/write/", {"text": exam.items.first().question.shape.text}).status_code == 403
    assert "It has ended" in absent.post(url("start", exam), follow=True).text
    assert [result.assignment for result in pupil.get(url("home")).context["to_do"]] == [exam]
    sit(pupil, exam, RIGHT)
    assert report_of(teacher, exam).scores == [5, 0]
    clock.advance(hours=3)
    assert EXPLANATION in other.get(url("review", exam, 1)).text


def test_a_release_ends_a_later_deadline_too(allow, teacher, exam, pupil):
    allow(exam, deadline=TOMORROW, extra_minutes=30)
    teacher.post(url("release", exam))
    assert "It has ended" in pupil.post(url("start", exam), follow=True).text


def test_an_absent_pupil_sits_a_released_exam_without_seeing_its_keys(allow, exam, pupil, enrol, clock):
    other = enrol("王芳")
    sit(other, exam, RIGHT)
    clock.advance(hours=4)
    allow(exam, deadline=TOMORROW)
    sit(pupil, exam, RIGHT | {1: 0}, hand_in=False)
    assert EXPLANATION not in pupil.get(url("review", exam, 1), follow=True).text and not misses(pupil)
    assert '"key"' not in json.dumps(personal_data(pupil.user)["class_answers"])
    assert EXPLANATION in other.get(url("review", exam, 1)).text
    pupil.post(url("hand_in", exam))
    assert misses(pupil) == {"画蛇添足": 1}


def test_a_finished_attempt_runs_again_only_when_reopened_and_with_time_left(
    allow, teacher, exam, pupil, clock
):
    sit(pupil, exam, {1: 0, 2: 0}, hand_in=False)
    clock.advance(hours=4)
    assert pupil.get("/notebook/").status_code == 200 and misses(pupil)
    assert "a later deadline too" in allow(exam, attempt="reopen")
    assert "extra minutes too" in allow(exam, attempt="reopen", deadline=TOMORROW)
    allow(exam, deadline=TOMORROW, extra_minutes=5)
    assert report_of(teacher, exam).scores == [1]
    allow(exam, deadline=TOMORROW, extra_minutes=5, attempt="reopen")
    assert seconds_left(pupil, exam) == 5 * 60
    sit(pupil, exam, {number: RIGHT[number] for number in (1, 3, 4, 5)})
    assert report_of(teacher, exam).scores == [5] and misses(pupil) == {}


@pytest.mark.parametrize("mode", ["exam", "practice"])
def test_another_attempt_counts_once_begun_and_the_first_is_kept(
    allow, teacher, assign, classroom, pupil, mode
):
    given = assign(mode=mode)
    sit(pupil, given, WRONG | {1: 1})
    allow(given, attempt="again")
    assert (
        report_of(teacher, given).scores == [1] and "Start again" in pupil.get(url("assignment", given)).text
    )
    pupil.post(url("start", given))
    sit(pupil, given, RIGHT)
    pupil.post(url("start", given))
    assert given.attempts.count() == 2 and report_of(teacher, given).scores == [5]
    assert teacher.get(url("gradebook", classroom)).context["book"].lines[0].share == 1
    assert [a.score for a in teacher.get(url("allowance", given, pupil.member)).context["replaced"]] == [1]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"deadline": "2027-03-01T08:00"}, "This time has passed"),
        ({"deadline": "2027-03-01T11:00"}, "after the class’s deadline"),
        ({"deadline": "9999-12-31T23:59"}, "within a year"),
        ({"extra_minutes": 601}, "less than or equal to 600"),
    ],
)
def test_an_impossible_allowance_names_its_cause(allow, exam, fields, cause):
    assert cause in allow(exam, **fields) and not exam.allowances.exists()


def test_a_pupils_download_holds_their_allowance_and_the_class_that_they_left(allow, teacher, exam, pupil):
    allow(exam, extra_minutes=10)
    teacher.post(url("remove", pupil.member))
    data = pupil.get("/account/download/").json()
    assert [(each["title"], each["extra_minutes"]) for each in data["allowances"]] == [("期中测验", 10)]
    assert data["former_classes"] == [{"name": "林小雨", "class_name": "高一（3）班"}]
