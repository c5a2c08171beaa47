from django.test import Client

from chengyu_site.tests.database_fixtures import PASSWORD
from quiz.accounts.models import User
from quiz.classes.members import add_members
from quiz.classes.tests.papers import misses
from quiz.live.scores import match_of
from quiz.live.views import joining

from .rooms import url, words


def test_a_code_is_found_however_it_is_typed_and_only_while_the_game_runs(open_room, client, teacher):
    room = open_room()
    full_width = "".join(chr(ord(digit) + 0xFEE0) for digit in room.code)
    typed = {"code": f" {full_width[:3]} {full_width[3:]}"}
    assert "第一课" in client.get(url("home"), typed, follow=True).text
    teacher.post(url("end", room))
    assert "No game is running" in client.get(url("home"), typed, follow=True).text


def test_guessing_codes_is_braked_but_nobody_in_a_game_is_stopped(open_room, client, monkeypatch):
    monkeypatch.setattr(joining, "CODES_PER_ADDRESS", joining.Rate("codes", 2))
    room = open_room()
    [phone] = room.crowd(1)
    room.go_to("voting")
    assert [client.get(url("join", "000000")).status_code for _try in range(2)] == [404, 429]
    assert room.join("张伟").reply.status_code == 429
    assert "Your answer is in" in room.vote(phone, 1).text


def test_a_pupil_is_offered_their_name_in_the_class_and_resumes_on_any_device(open_room, teacher, client_for):
    room, pupil, laptop = open_room(), client_for("lin"), Client()
    add_members(teacher.user.classrooms.create(name="一班"), [(pupil.user, "林小雨")])
    assert 'value="林小雨"' in pupil.get(url("join", room.code)).text
    room.join("林小雨", pupil)
    room.go_to("voting")
    room.vote(pupil, 1)
    room.press(lock="1")
    laptop.force_login(pupil.user)
    assert "Your answer is in" in laptop.get(url("join", room.code), follow=True).text
    assert url("play", room) in laptop.get(url("home")).text


def test_a_browser_that_lost_the_reply_to_joining_gets_the_same_place(open_room):
    room, first, second = open_room(), Client(), Client()
    first.get(url("join", room.code))
    second.cookies["csrftoken"] = first.cookies["csrftoken"].value
    assert room.join("小雨", first).player == room.join("小雨 ", second).player is not None
    stranger = room.join("小雨")
    assert "Someone has this name" in stranger.reply.text
    assert User.objects.filter(is_guest=True).count() == 1


def test_a_locked_room_takes_only_one_whose_place_was_freed(open_room, teacher):
    room = open_room()
    old_phone = room.join("Amy")
    room.go_to("voting")
    room.vote(old_phone, 1)
    room.go_to("key")
    room.press(lock="1")
    assert "The room is locked" in room.join("张伟").reply.text
    teacher.post(url("player", room, old_phone.player), {"change": "free"})
    assert "Your score 1" in words(room.phone(room.join("amy")))
    assert room.phone(old_phone).url == url("home") and room.join("Amy").player is None
    room.press(lock="0")
    assert "You did not vote" in room.phone(room.join("张伟")).text


def test_the_teacher_renames_removes_and_lets_back_in(open_room, teacher):
    room = open_room()
    rude, kind = room.join("大笨蛋"), room.join("小雨")
    page = url("player", room, rude.player)
    assert "Another player has this name" in teacher.post(page, {"name": "小雨"}).text
    room.go_to("voting")
    room.poll([rude, kind], [0, 1])
    stamp = room.phone(rude).context["stamp"]
    teacher.post(page, {"name": "张伟"})
    assert "张伟" in rude.get(f"{url('play', room)}?seen={stamp}").text
    teacher.post(page, {"change": "remove"})
    assert "removed you" in room.vote(rude, 2).text and room.join("别名", rude).player.is_removed
    room.go_to("key")
    assert match_of(room.game).majority == 1 and "画蛇添足" not in room.phone(rude).text
    teacher.post(page, {"change": "restore"})
    assert "锦上添花" in room.phone(rude).text and rude.player.votes.get().marks == 0


def test_a_guest_who_logs_in_keeps_their_place_and_their_misses(open_room, client_for):
    room, account, other = open_room(), client_for("lin"), client_for("zhang")
    guest, twin = room.join("小雨"), room.join("张伟的手机")
    room.join("张伟", other)
    room.go_to("voting")
    room.poll([guest, twin], [0, 1])
    room.go_to("key")
    for phone, username in ((guest, "lin"), (twin, "zhang")):
        phone.post("/account/login/", {"username": username, "password": PASSWORD})
        phone.post("/account/guest/", {"mine": "yes"})
    assert "小雨" in room.phone(guest).text and misses(account) == {"画蛇添足": 1}
    assert "Your score 1" in words(room.phone(twin)) and room.game.players.count() == 2


def test_a_guest_who_only_played_a_game_is_shown_their_votes_at_login(open_room, client_for):
    room, account = open_room(), client_for("lin").user
    pupil = room.join("小雨")
    room.go_to("voting")
    room.vote(pupil, 1)
    asked = pupil.post("/account/login/", {"username": account.username, "password": PASSWORD}, follow=True)
    assert asked.context["history"].answers == 1
