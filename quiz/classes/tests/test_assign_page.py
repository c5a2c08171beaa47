from datetime import UTC, datetime

import pytest

from quiz.classes import assigning
from quiz.classes.models import Assignment
from quiz.idioms.script import to_traditional
from quiz.problems.models import Prediction, ProblemSet
from quiz.system.consultations import consultation

from .papers import CLOZE, EXPLANATION, RIGHT, sit, url


def test_editing_or_deleting_the_set_changes_nothing(problem_set, practice, pupil):
    problem_set.problems.filter(position=0).update(
        key=3, content={"text": "改了____", "options": list("甲乙丙丁")}
    )
    problem_set.delete()
    sit(pupil, practice, RIGHT)
    assert pupil.get(url("assignment", practice)).context["result"].score == 5
    page = pupil.get(url("review", practice, 1)).text
    assert practice.items.first().question.shape.text == CLOZE and EXPLANATION in page


def test_a_set_with_missing_keys_is_refused_by_naming_them(teacher, problem_set, exam_form):
    problem_set.problems.filter(position__in=[0, 2]).update(key=None)
    page = teacher.post(url("assign", problem_set), exam_form()).text
    assert "Problem 1 has no key: 这幅山水画" in page and "Problem 3 has no key: 练琴" in page
    assert page.count("has no key") == 2 and not Assignment.objects.exists()


def test_an_empty_or_oversized_set_is_refused(teacher, problem_set, exam_form, monkeypatch):
    monkeypatch.setattr(assigning, "MAX_QUESTIONS", 4)
    assert "at most 4 questions" in teacher.post(url("assign", problem_set), exam_form()).text
    problem_set.problems.all().delete()
    assert "no problems yet" in teacher.post(url("assign", problem_set), exam_form()).text


def test_sending_the_form_twice_makes_one_assignment(teacher, problem_set, exam_form):
    data = exam_form()
    assert len({teacher.post(url("assign", problem_set), data).url for _ in range(2)}) == 1
    assert Assignment.objects.get().items.count() == 5


def test_times_are_read_and_shown_in_the_chosen_zone_which_is_remembered(assign, teacher, pupil, problem_set):
    exam = assign(time_zone="America/New_York", opens_at="2027-03-13T08:00", deadline="2027-03-15T08:00")
    assert exam.opens_at == datetime(2027, 3, 13, 13, tzinfo=UTC)
    assert exam.deadline == datetime(2027, 3, 15, 12, tzinfo=UTC)
    page = pupil.get(url("assignment", exam)).text
    assert "March 15 08:00" in page and "America/New_York" in page
    assert '"America/New_York" selected' in teacher.get(url("assign", problem_set)).text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"deadline": ""}, "An exam needs a deadline"),
        ({"opens_at": "2027-03-02T08:00"}, "must come after the opening"),
        ({"deadline": "2027-03-01T08:00"}, "This time has passed"),
        ({"deadline": "9999-12-31T23:59", "time_zone": "America/New_York"}, "within a year"),
        ({"opens_at": "0001-01-01T00:00"}, "within a year"),
        ({"deadline": "2027-03-14T02:30", "time_zone": "America/New_York"}, "may not exist"),
        ({"time_zone": "Mars/Olympus"}, "Select a valid choice"),
        ({"minutes": 601}, "less than or equal to 600"),
    ],
)
def test_impossible_times_name_their_cause(teacher, problem_set, exam_form, fields, cause):
    page = teacher.post(url("assign", problem_set), exam_form(**fields)).text
    assert cause in page and 'value="期中测验"' in page and not Assignment.objects.exists()


def test_practice_ignores_the_settings_of_an_exam(practice):
    assert (practice.minutes, practice.shuffles, practice.deadline) == (None, False, None)


def test_a_shared_set_goes_only_to_ones_own_class(problem_set, exam_form, client_for):
    ProblemSet.objects.update(is_shared=True)
    colleague = client_for("colleague")
    assert "First make a class" in colleague.get(url("assign", problem_set)).text
    assert colleague.post(url("new"), {"name": "二班", "set": problem_set.pk}).url == url(
        "assign", problem_set
    )
    assert "Select a valid choice" in colleague.post(url("assign", problem_set), exam_form()).text
    own = colleague.user.classrooms.get()
    assert colleague.post(url("assign", problem_set), exam_form(classroom=own.pk)).status_code == 302


def test_a_busy_system_delays_its_answers_and_nothing_else(teacher, problem_set, exam_form, pupil):
    with consultation(None, []), consultation(None, []):
        report = teacher.post(url("assign", problem_set), exam_form(mode="practice"), follow=True)
        assert "The system has answered 0 of 5" in report.text
        practice = Assignment.objects.get()
        assert "busy" in teacher.post(url("system_progress", practice), headers={"HX-Request": "true"}).text
        sit(pupil, practice, RIGHT)
        page = pupil.get(url("review", practice, 1)).text
        assert "✓ Right" in page and "has not answered this question yet" in page and EXPLANATION in page
    replies = (
        teacher.post(url("system_progress", practice), headers={"HX-Request": "true"}) for _ in range(6)
    )
    assert any("HX-Refresh" in reply for reply in replies)


def test_the_systems_answers_name_their_model_and_outlast_it(teacher, exam):
    Prediction.objects.update(model_version="bilstm-earlier")
    teacher.post(url("system_progress", exam))
    for address in (url("report", exam), url("item", exam, 1)):
        assert "bilstm-earlier" in teacher.get(address).text
    assert Prediction.objects.count() == 5


def test_homework_and_an_exam_with_the_same_questions_warn_of_each_other(teacher, problem_set, assign, clock):
    to_exam, to_homework = "shows pupils the keys of this exam", "keys of an exam that is not released"
    assert to_exam not in teacher.get(url("assign", problem_set)).text
    homework = assign(mode="practice", deadline="2027-03-01T10:00")
    problem_set.problems.exclude(position=0).delete()
    problem_set.problems.update(content={"text": to_traditional(CLOZE)}, key=[["画蛇添足"]])
    assert to_exam in teacher.get(url("assign", problem_set)).text
    exam = assign()
    assert teacher.get(url("report", exam)).context["clashes"] == [(homework, 1)]
    assert all(
        to_homework in teacher.get(page).text
        for page in (url("report", homework), url("assign", problem_set))
    )
    clock.advance(hours=1)
    assert to_exam not in teacher.get(url("report", exam)).text
    homework.allowances.create(pupil=teacher.user, deadline=exam.deadline)
    assert to_exam in teacher.get(url("report", exam)).text
    assert to_homework in teacher.get(url("report", homework)).text
