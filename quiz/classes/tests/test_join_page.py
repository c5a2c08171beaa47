import io

import segno
from django.urls import reverse

from quiz.classes import joining, members
from quiz.classes.models import WrongCode

from .papers import url


def test_a_code_may_be_typed_in_any_case_and_width(classroom, client_for):
    client = client_for("anna")
    wide = "".join(chr(ord(c) + 0xFEE0) for c in classroom.join_code.lower())
    address = client.get(url("enter_code"), {"code": f" {wide[:4]}-{wide[4:]}"}).url
    assert address == url("join", classroom.join_code)
    assert classroom.name in client.get(address).text and not classroom.members.exists()
    for _ in range(2):
        assert client.post(address, {"name": " 安 娜 "}).url == url("home")
    assert classroom.members.get().name == "安 娜"


def test_a_visitor_registers_and_comes_back_to_the_link(classroom, client):
    link = url("join", classroom.join_code)
    login = client.get(link, follow=True)
    assert f"{reverse('accounts:register')}?next={link}" in login.text


def test_a_second_pupil_of_one_name_is_numbered(classroom, pupil, client_for):
    client_for("other").post(url("join", classroom.join_code), {"name": "林小雨"})
    assert [member.name for member in classroom.members.all()] == ["林小雨", "林小雨 (2)"]


def test_a_full_class_says_so(classroom, pupil, client_for, monkeypatch):
    monkeypatch.setattr(members, "MAX_PUPILS", 1)
    assert (
        "at most 1 pupils" in client_for("late").post(url("join", classroom.join_code), {"name": "迟"}).text
    )


def test_the_teacher_does_not_join_their_own_class(classroom, teacher):
    assert teacher.post(url("join", classroom.join_code), {"name": "师"}).url == classroom.get_absolute_url()
    assert not classroom.members.exists()


def test_a_replaced_or_switched_off_code_opens_nothing(classroom, teacher, client_for):
    client, old = client_for("anna"), classroom.join_code
    teacher.post(url("new_code", classroom))
    classroom.refresh_from_db()
    assert client.get(url("join", old)).status_code == 404
    assert client.get(url("join", classroom.join_code)).status_code == 200
    teacher.post(url("settings", classroom), {"name": classroom.name})
    assert client.get(url("join", classroom.join_code)).status_code == 404


def test_ten_wrong_codes_stop_one_pupil_for_ten_minutes_and_not_the_class(classroom, client_for, clock):
    guesser, right = client_for("guesser"), url("join", classroom.join_code)
    assert {guesser.get(url("join", f"WRONG{i}")).status_code for i in range(10)} == {404}
    assert guesser.get(right).status_code == 429
    assert client_for("neighbour").get(right).status_code == 200
    clock.advance(minutes=10)
    assert guesser.get(right).status_code == 200
    guesser.get(url("join", "A" * 500))
    assert WrongCode.objects.count() == 1


def test_new_accounts_do_not_lift_the_limit_of_an_address(classroom, client_for, monkeypatch):
    monkeypatch.setattr(joining, "MAX_WRONG_PER_ADDRESS", 3)
    statuses = [client_for(f"guesser{i}").get(url("join", "WRONG")).status_code for i in range(4)]
    assert statuses == [404, 404, 404, 429]


def test_the_qr_code_holds_the_link_and_is_an_image_of_this_site(classroom, teacher):
    link = "http://testserver" + url("join", classroom.join_code)
    page = teacher.get(url("invite", classroom)).text
    assert link in page and classroom.spaced_code in page and f'src="{url("qr_code", classroom)}"' in page
    expected = io.BytesIO()
    segno.make_qr(link, error="m").save(expected, kind="svg", light="white", omitsize=True)
    image = teacher.get(url("qr_code", classroom))
    assert image["Content-Type"] == "image/svg+xml" and image.content == expected.getvalue()
    assert b"style" not in image.content
