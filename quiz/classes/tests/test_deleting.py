import pytest

from quiz.accounts.models import User
from quiz.classes import attempts
from quiz.classes.models import Assignment, Attempt, Classroom, IssuedLogin, Response

from .papers import RIGHT, WRONG, misses, sit, url


@pytest.mark.parametrize("deleted", ["class", "teacher"])
def test_pupils_keep_their_used_accounts_and_notebooks(
    deleted, teacher, classroom, pupil, practice, issue, clock
):
    used, _unused = issue("张伟", "王芳")
    User.objects.filter(username=used.username).update(last_login=clock.now())
    sit(pupil, practice, WRONG)
    teacher.post(url("delete", classroom)) if deleted == "class" else teacher.user.delete()
    assert not (Classroom.objects.exists() or Assignment.objects.exists() or Response.objects.exists())
    assert {u.username for u in User.objects.exclude(username="teacher")} == {
        used.username,
        pupil.user.username,
    }
    assert IssuedLogin.objects.exists() == (deleted == "class") and misses(pupil)


def test_a_deleted_pupil_leaves_the_report(teacher, pupil, enrol, exam):
    sit(pupil, exam, WRONG)
    sit(enrol("王芳"), exam, RIGHT)
    pupil.user.delete()
    assert teacher.get(url("report", exam)).context["report"].scores == [5]
    assert Response.objects.count() == 5


def test_removing_a_pupil_who_never_logged_in_deletes_the_account(teacher, classroom, issue):
    issue("张违")
    teacher.post(url("remove", classroom.members.get()))
    assert User.objects.get() == teacher.user


def test_the_pages_of_a_removed_pupil_tell_only_their_teacher_so(teacher, pupil, exam, client_for):
    teacher.post(url("remove", pupil.member))
    for page in (url("pupil", pupil.member), url("allowance", exam, pupil.member)):
        assert "come back if they join again" in teacher.get(page).text
    assert "林小雨" not in client_for("colleague").get(url("pupil", pupil.member)).text


def test_deleting_a_running_exam_frees_its_pupils_and_keeps_the_set(teacher, pupil, exam, problem_set):
    sit(pupil, exam, RIGHT, hand_in=False)
    teacher.post(url("delete_assignment", exam))
    assert pupil.get("/").status_code == 200
    assert not Attempt.objects.exists() and problem_set.problems.count() == 5


@pytest.mark.parametrize("step", ["start_attempt", "save_response", "hand_in"])
def test_a_pupil_is_told_of_a_deletion_even_in_the_middle_of_a_request(step, exam, pupil, monkeypatch):
    pupil.post(url("start", exam))
    real, gone = getattr(attempts, step), Assignment.objects.filter(pk=exam.pk)
    monkeypatch.setattr(attempts, step, lambda *arguments: gone.delete() and real(*arguments))
    pages = {
        "start_attempt": url("start", exam),
        "save_response": url("question", exam, 1),
        "hand_in": url("hand_in", exam),
    }
    reply = pupil.post(pages[step], {"choice": 0, "typed": "半途而废"})
    assert reply.status_code == 404 and "This assignment has been deleted" in reply.text
    assert pupil.post(pages[step], headers={"HX-Request": "true"})["HX-Redirect"] == url("assignment", exam)
