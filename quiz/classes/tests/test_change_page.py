from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from .papers import answer, report_of, sit, url


def change(teacher, assignment, **fields):
    """Send the form as the page fills it in, but for `fields`."""
    form = teacher.get(url("change", assignment)).context["form"]
    shown = {name: form[name].initial or "" for name in form.fields}
    times = {"opens_at": "2027-03-01T09:00", "deadline": "2027-03-01T12:00"}
    response = teacher.post(url("change", assignment), shown | times | fields, follow=True)
    assignment.refresh_from_db()
    return response.text


def test_the_form_shows_the_times_in_the_assignments_zone(teacher, assign):
    exam = assign(time_zone="Europe/London")
    assert 'value="2027-03-01T12:00"' in teacher.get(url("change", exam)).text


def test_a_new_title_moves_no_time_even_after_the_deadline(teacher, assign, clock):
    exam = assign(releases_at_deadline="")
    times = exam.opens_at, exam.deadline
    clock.advance(days=1)
    change(teacher, exam, title="补考")
    assert (exam.title, exam.opens_at, exam.deadline) == ("补考", *times)


def test_more_time_reaches_those_who_timed_out_only_if_the_teacher_reopens(
    teacher, exam, pupil, enrol, clock
):
    done = enrol("王芳")
    sit(done, exam, {})
    sit(pupil, exam, {}, hand_in=False)
    clock.advance(minutes=25)
    change(teacher, exam, minutes=40)
    assert report_of(teacher, exam).scores == [0, 0] and pupil.get("/notebook/").status_code == 200
    change(teacher, exam, reopens="on")
    for client in (pupil, done):
        answer(client, exam, 1, 1)
    assert [response.attempt.pupil for response in exam.items.first().responses.all()] == [pupil.user]


def test_a_started_assignment_cannot_open_later(teacher, exam, pupil):
    sit(pupil, exam, {})
    assert "cannot open later" in change(teacher, exam, opens_at="2027-03-01T10:00")


def test_a_released_exam_cannot_be_opened_again(teacher, exam, clock):
    clock.advance(hours=3)
    assert "can no longer change" in change(teacher, exam, deadline="2027-03-02T12:00")
    assert not exam.is_open(clock.now()) and not exam.is_sealed(clock.now())


def test_releasing_ends_the_exam_for_everyone(teacher, exam, pupil, enrol):
    sit(pupil, exam, {1: 1}, hand_in=False)
    teacher.post(url("release", exam))
    answer(pupil, exam, 2, 0)
    assert pupil.get(url("assignment", exam)).context["result"].score == 1
    assert "did not take part" in enrol("王芳").post(url("start", exam), follow=True).text


def test_a_later_deadline_lets_an_absent_pupil_in_and_leaves_finished_attempts_finished(
    teacher, assign, pupil, enrol, clock
):
    exam, absent = assign(releases_at_deadline="", minutes=""), enrol("缺考")
    sit(pupil, exam, {1: 1}, hand_in=False)
    clock.advance(hours=4)
    change(teacher, exam, deadline="2027-03-02T12:00")
    sit(absent, exam, {1: 1, 2: 0})
    assert report_of(teacher, exam).scores == [1, 2] and pupil.get("/notebook/").status_code == 200


def test_a_later_deadline_for_homework_offers_to_reopen_what_was_half_done(teacher, assign, pupil, clock):
    homework = assign(mode="practice")
    sit(pupil, homework, {1: 1})
    clock.advance(hours=4)
    change(teacher, homework, deadline="2027-03-02T12:00")
    assert pupil.post(url("start", homework), follow=True).context["position"] == 2


@pytest.mark.parametrize("zone", ["America/New_York", "Pacific/Auckland"])
def test_a_new_time_zone_moves_only_the_times_that_are_typed_anew(teacher, exam, pupil, zone):
    times = exam.opens_at, exam.deadline
    sit(pupil, exam, {})
    assert "Open now" in change(teacher, exam, time_zone=zone)
    assert (exam.time_zone, exam.opens_at, exam.deadline) == (zone, *times)
    opening = f"{exam.opens_at.astimezone(ZoneInfo(zone)):%FT%R}"
    change(teacher, exam, time_zone="UTC", opens_at=opening, deadline="2027-03-02T12:00")
    assert (exam.opens_at, exam.deadline) == (times[0], datetime(2027, 3, 2, 12, tzinfo=UTC))
