import pytest
from django.test import Client
from django.urls import reverse

from quiz.accounts.models import User
from quiz.classes.members import add_members

from .papers import RIGHT, WRONG, answer, sit, url


def log_in(client, slip, password=None):
    data = {"username": slip.username, "password": password or slip.password}
    return client.post(reverse("accounts:login"), data).status_code == 302


def test_a_reset_ends_old_sessions_and_lifts_the_lock_out(issue, teacher, classroom):
    [old], phone, laptop = issue("张伟"), Client(), Client()
    assert log_in(phone, old)
    assert not any(log_in(laptop, old, "forgotten") for _ in range(10)) and not log_in(laptop, old)
    [new] = teacher.post(url("reset_password", classroom.members.get()), follow=True).context["slips"]
    assert not log_in(laptop, old) and log_in(laptop, new)
    assert "For pupils" in phone.get(url("home")).text


def test_a_pupils_own_account_cannot_be_reset(teacher, pupil):
    assert url("reset_password", pupil.member) not in teacher.get(url("pupil", pupil.member)).text
    assert teacher.post(url("reset_password", pupil.member)).status_code == 403


def test_a_colleague_who_teaches_the_pupil_too_cannot_reset(issue, client_for):
    user, colleague = User.objects.get(username=issue("张伟")[0].username), client_for("colleague")
    [member] = add_members(colleague.user.classrooms.create(name="二班"), [(user, "张伟")])
    assert colleague.post(url("reset_password", member)).status_code == 403


@pytest.mark.parametrize("power", ["is_staff", "is_superuser", "is_teacher"])
def test_an_issued_account_that_has_gained_powers_cannot_be_reset(issue, teacher, classroom, power):
    User.objects.filter(username=issue("张伟")[0].username).update(**{power: True})
    assert teacher.post(url("reset_password", classroom.members.get())).status_code == 403


def test_the_page_lists_results_and_weak_idioms(teacher, pupil, exam, practice):
    sit(pupil, exam, WRONG)
    sit(pupil, practice, RIGHT | {3: "半途而费"})
    context = teacher.get(url("pupil", pupil.member)).context
    assert [result.score for result in context["results"]] == [4, 0]
    weak = {str(idiom): count for idiom, count in context["weak_idioms"]}
    assert weak == {"半途而废": 4, "浩如烟海": 2, "门庭若市": 1, "画蛇添足": 1, "持之以恒": 1}


def test_a_pupil_is_renamed_but_not_to_a_classmates_name(teacher, pupil, enrol):
    enrol("王芳")
    assert "Another pupil" in teacher.post(url("pupil", pupil.member), {"name": "王芳"}).text
    assert "<h1>林晓雨" in teacher.post(url("pupil", pupil.member), {"name": "林晓雨"}, follow=True).text


def test_removal_frees_the_pupil_and_joining_again_gives_no_second_attempt(teacher, classroom, pupil, exam):
    sit(pupil, exam, {1: 1}, hand_in=False)
    teacher.post(url("remove", pupil.member))
    assert pupil.get("/").status_code == 200
    assert "no longer in this class" in answer(pupil, exam, 2, 0).text
    assert teacher.get(url("report", exam)).context["report"].scores == []
    pupil.post(url("join", classroom.join_code), {"name": "林小雨"})
    assert "You have handed in" in pupil.post(url("start", exam), follow=True).text
    assert teacher.get(url("report", exam)).context["report"].scores == [1]


def test_a_reset_can_be_reloaded_or_sent_again_until_the_password_changes(issue, teacher, classroom):
    issue("张伟")
    address = url("reset_password", classroom.members.get())
    form = {"form_token": teacher.get(address).context["form_token"]}
    page = teacher.post(address, form).url
    [slip], phone = teacher.get(page).context["slips"], Client()
    assert log_in(phone, slip) and teacher.post(address, form).url == page
    assert slip.password in teacher.get(page, headers={"Accept-Language": "zh-hans"}).text
    assert "For pupils" not in phone.get(url("home")).text
    teacher.post(address)
    assert slip.password not in teacher.get(page).text and not log_in(Client(), slip)
