import re
import uuid

import pytest
from django.db import connection

from quiz.accounts.models import User
from quiz.classes import logins, members
from quiz.classes.models import IssuedLogin

from .papers import RIGHT, report_of, sit, url


def test_the_preview_saves_nothing_and_marks_repeated_names(teacher, classroom, pupil):
    response = teacher.post(url("roster", classroom), {"roster": "1. 林小雨\n2. 张伟\n3. 张伟\n4. 林小雨"})
    rows = [(row["is_present"], row["is_repeat"]) for row in response.context["preview"]]
    assert rows == [(True, False), (False, False), (False, True), (False, True)]
    assert response.text.count(" checked") == 3 and classroom.members.count() == 1


def test_slips_hold_logins_that_a_child_can_type(issue):
    slips = issue("张伟", "张伟", "吕思涵", "Zoë O'Neil", "Иван")
    assert [slip.name for slip in slips[:2]] == ["张伟", "张伟 (2)"]
    stems = [re.fullmatch("([a-z]+)[2-9]{2,}", slip.username)[1] for slip in slips]
    assert stems == ["zhangwei", "zhangwei", "lvsihan", "zoeoneil", "pupil"]
    assert all(re.fullmatch("[a-z]{4}[2-9]{4}", slip.password) for slip in slips)


def test_more_namesakes_than_two_digits_can_tell_apart_get_usernames(issue):
    assert len({slip.username for slip in issue(*["张伟"] * 70)}) == 70


@pytest.mark.django_db(transaction=True)
def test_no_password_is_hashed_inside_a_transaction(issue, teacher, classroom, monkeypatch):
    inside, hashed = [], logins.make_password
    monkeypatch.setattr(
        logins, "make_password", lambda p: inside.append(connection.in_atomic_block) or hashed(p)
    )
    issue("张伟", "王芳")
    teacher.post(url("new_slips", classroom))
    assert inside == [False] * 4


def test_sending_the_form_again_shows_the_same_slips_for_a_day_and_stores_no_secret(
    teacher, classroom, clock
):
    data = {"issue": "", "names": ["张伟"], "roster": "张伟", "form_token": uuid.uuid4()}
    first, second = (teacher.post(url("roster", classroom), data, follow=True) for _ in range(2))
    password = first.context["slips"][0].password
    assert password in first.text and password in second.text and "no-store" in first["Cache-Control"]
    assert classroom.members.count() == 1 and User.objects.count() == 2
    stored = str([list(model.objects.values()) for model in (User, IssuedLogin)])
    assert password not in stored and str(data["form_token"]) not in stored
    clock.advance(days=1)
    assert "This page has no slips" in teacher.get(url("slips", classroom, data["form_token"])).text


@pytest.mark.parametrize(
    ("host", "warns"),
    [("127.0.0.1:8000", True), ("[::1]", True), ("localhost", True), ("192.168.1.5", False)],
)
def test_slips_and_invitations_warn_of_an_address_that_pupils_cannot_reach(
    issue, teacher, classroom, settings, host, warns
):
    settings.ALLOWED_HOSTS = ["*"]
    issue("张伟")
    for page in (teacher.post(url("new_slips", classroom)).url, url("invite", classroom)):
        assert ("only on this computer" in teacher.get(page, headers={"Host": host}).text) == warns


def test_a_surname_is_spelled_as_a_surname(issue):
    slips = issue("曾小贤", "单雄信", "解晓东", "仇英", "單田芳", "长孙明", "王曾", "尉迟恭")
    stems = " ".join(slip.username.rstrip("23456789") for slip in slips)
    assert (
        stems == "zengxiaoxian shanxiongxin xiexiaodong qiuying shantianfang zhangsunming wangceng yuchigong"
    )


@pytest.mark.parametrize("namesakes", [[], ["林小雨"]])
def test_a_pasted_name_brings_a_removed_pupil_back_unless_it_is_someone_else(
    teacher, classroom, pupil, enrol, exam, namesakes
):
    sit(pupil, exam, RIGHT)
    enrol("王芳")
    teacher.post(url("remove", pupil.member))
    assert "comes back" in teacher.post(url("roster", classroom), {"roster": "林小雨\n王芳\n赵磊"}).text
    data = {"issue": "", "names": ["林小雨", "赵磊"], "namesakes": namesakes, "form_token": uuid.uuid4()}
    for _ in range(2):
        teacher.post(url("roster", classroom), data)
    lines = [(paper.member.name, paper.score) for paper in report_of(teacher, exam).papers]
    assert lines == ([("王芳", 0), ("林小雨", 0)] if namesakes else [("林小雨", 5), ("王芳", 0)]) + [
        ("赵磊", 0)
    ]


def test_a_removed_stranger_does_not_come_back_under_a_pupils_name(teacher, classroom, pupil, issue):
    teacher.post(url("remove", pupil.member))
    assert issue("林小雨") and classroom.members.get().pupil != pupil.user


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("1\n2\n3", "No names were found"),
        ("张伟\n" * 201, "at most 200 pupils"),
        ("张" * 50_001, "at most 50000"),
    ],
    ids=["no names", "too many", "too long"],
)
def test_a_refused_list_names_the_cause_and_is_kept(teacher, classroom, roster, cause):
    page = teacher.post(url("roster", classroom), {"roster": roster}).text
    assert cause in page and roster in page


def test_a_roster_that_overfills_the_class_makes_no_accounts(teacher, classroom, pupil, monkeypatch):
    monkeypatch.setattr(members, "MAX_PUPILS", 2)
    data = {"issue": "", "names": ["张伟", "王芳"], "roster": "张伟\n王芳", "form_token": uuid.uuid4()}
    page = teacher.post(url("roster", classroom), data).text
    assert "at most 2 pupils" in page and "王芳" in page and User.objects.count() == 2


def test_new_slips_are_only_for_issued_accounts_that_were_never_used(issue, teacher, classroom, pupil, clock):
    used, unused = issue("张伟", "王芳")
    User.objects.filter(username=used.username).update(last_login=clock.now())
    User.objects.filter(pk=pupil.user.pk).update(last_login=None)
    [slip] = teacher.post(url("new_slips", classroom), follow=True).context["slips"]
    assert slip.username == unused.username and slip.password != unused.password


def test_a_pupil_is_known_again_in_another_script_case_or_spacing(teacher, classroom, enrol, issue, clock):
    enrol("张 伟")
    enrol("anna smith")
    issue("陳靜")
    User.objects.update(last_login=clock.now())
    teacher.post(url("remove", classroom.members.last()))
    rows = teacher.post(url("roster", classroom), {"roster": "張偉\nAnna Smith\n陈静"}).context["preview"]
    assert [row["is_present"] for row in rows] == [True, True, False] and rows[2]["former"].name == "陳靜"
