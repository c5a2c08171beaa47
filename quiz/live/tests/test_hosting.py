import uuid
from datetime import timedelta
from io import BytesIO

import pytest
from django.core.management import call_command
from django.utils import timezone
from openpyxl import load_workbook

from chengyu_site.tests.database_fixtures import PASSWORD
from quiz.accounts.models import User
from quiz.classes.assigning import set_assignment
from quiz.classes.attempts import start_attempt
from quiz.classes.members import add_members
from quiz.classes.models import Assignment
from quiz.classes.tests.papers import misses
from quiz.live import starting
from quiz.live.models import Game
from quiz.live.scores import match_of
from quiz.problems.models import Problem

from .rooms import CLOZE, COHERENCE, EXPLANATION, PLAIN, rules, url, words


@pytest.fixture
def set_exam(db):
    def make(teacher):
        now = timezone.now()
        exam = Assignment(
            classroom=teacher.user.classrooms.create(name="二班"),
            title="期中测验",
            mode="exam",
            time_zone="UTC",
            opens_at=now,
            deadline=now + timedelta(hours=1),
            form_token=uuid.uuid4(),
        )
        return set_assignment(exam, [Problem(content=CLOZE[0], key=CLOZE[1])])

    return make


def test_the_form_as_it_comes_starts_one_game_from_the_bank(bank, client_for):
    teacher = client_for("teacher")
    assert url("new") in teacher.get("/classes/").text
    sent = {field.name: field.value() for field in teacher.get(url("new")).context["form"]}
    sent = {name: value for name, value in sent.items() if value is not None}
    assert teacher.post(url("new"), sent).url == teacher.post(url("new"), sent).url
    assert Game.objects.get().items.count() == 10


def test_a_level_without_the_chosen_kind_names_those_that_have_it(teacher):
    for (content, key), level in ((CLOZE, 1), (COHERENCE, 4)):
        Problem.objects.create(content=content, key=key, level=level)
    assert "only at these levels: Exam." in teacher.post(url("new"), rules(kind="coherence", level=1)).text


def test_a_set_is_played_without_its_keyless_problems_and_under_a_free_code(teacher, set_of, monkeypatch):
    monkeypatch.setattr(starting, "_new_code", iter(["111111", "111111", "222222"]).__next__)
    problem_set = set_of((CLOZE[0], None), PLAIN)
    assert url("from_set", problem_set) in teacher.get(f"/sets/{problem_set.pk}/").text
    assert "no key: 1" in teacher.get(url("from_set", problem_set)).text
    for _game in range(2):
        teacher.post(url("from_set", problem_set), rules())
    assert set(Game.objects.values_list("code", "question_count")) == {("111111", 1), ("222222", 1)}
    assert "no problem with a key" in teacher.post(url("from_set", set_of()), rules()).text


def test_only_its_teacher_reaches_a_game(open_room, client_for, set_of):
    room = open_room()
    pupil = room.join("小雨", client_for("lin"))
    room.go_to("key")
    paths = [
        url(name, room) for name in ("projector", "qr_code", "room", "end", "delete", "report", "download")
    ]
    paths += [url("item", room, 1), url("player", room, pupil.player), url("paper", room, pupil.player)]
    for path in [*paths, url("from_set", set_of(CLOZE))]:
        assert pupil.get(path).status_code == pupil.post(path).status_code == 404, path
        assert room.teacher.get(path).status_code == 200, path


def test_a_game_keeps_an_exams_secrets(open_room, set_of, set_exam, teacher, client_for):
    room, colleague = open_room(CLOZE, PLAIN), client_for("colleague")
    pupil = room.join("小雨", client_for("lin"))
    room.go_to("votes")
    exam = set_exam(colleague)
    assert "part of an exam" in room.press(move="next").text and room.stage == "1.1.votes"
    assert "part of an exam" in teacher.post(url("from_set", set_of(CLOZE)), rules()).text
    room.press(move="skip")
    assert room.stage == "2.1.voting"

    add_members(exam.classroom, [(pupil.user, "林小雨")])
    start_attempt(exam, pupil.user, timezone.now())
    assert room.phone(pupil).status_code == 403


def test_a_teachers_own_exam_is_warned_of_in_a_set_and_not_drawn_from_the_bank(set_of, set_exam, teacher):
    set_exam(teacher)
    assert "shows keys of “期中测验”" in teacher.get(url("from_set", set_of(CLOZE))).text
    for content, key in (CLOZE, PLAIN):
        Problem.objects.create(content=content, key=key)
    teacher.post(url("new"), rules())
    assert Game.objects.get().items.get().question.content == PLAIN[0]


def test_the_report_and_the_notebook_follow_a_corrected_key_and_outlive_an_early_end(
    open_room, teacher, client_for
):
    room = open_room()
    right, wrong = room.join("=1+1", client_for("lin")), room.join("张伟", client_for("zhang"))
    room.join("迟到")
    room.go_to("voting")
    room.poll([right, wrong], [1, 0])
    room.go_to("voting")
    room.poll([right, wrong], [3, 3])
    teacher.post(url("end", room))
    assert (misses(right), misses(wrong)) == ({}, {"画蛇添足": 1})
    assert "画蛇添足" in words(wrong.get("/notebook/")).replace(" ", "")
    report = words(teacher.get(url("report", room)))
    assert "1 of 2 questions played" in report and "Class mean 0.5" in report and "50%" in report
    assert teacher.get(url("item", room, 2)).status_code == 404

    teacher.post(url("item", room, 1), {"key": 0, "explanation": ""})
    assert (misses(right), misses(wrong)) == ({"锦上添花": 1}, {})
    sheet = load_workbook(BytesIO(teacher.get(url("download", room)).getvalue()))["Marks"]
    rows = {row[0].value: (row[0].data_type, row[1].value, row[4].value) for row in sheet["A2:E4"]}
    assert rows == {"张伟": ("s", "zhang", 1), "=1+1": ("s", "lin", 0), "迟到": ("s", None, None)}

    teacher.post(url("delete", room))
    assert misses(right) and "has been deleted" in right.get(url("play", room), follow=True).text


def test_a_negative_discrimination_is_marked_in_the_report_and_on_its_question(open_room, teacher):
    room = open_room(PLAIN, PLAIN)
    phones = room.crowd(5)
    for choices in ([1, 1, 1, 0, 0], [0, 0, 0, 1, 1]):
        room.go_to("voting")
        room.poll(phones, choices)
        room.go_to("key")
    for page in (url("report", room), url("item", room, 1)):
        assert '<b class="wrong">-1.00</b>' in teacher.get(page).text and "60%" in teacher.get(page).text


def test_a_deleted_account_takes_its_votes_but_not_the_score_of_the_class(open_room, client_for, teacher):
    room = open_room()
    pupil = room.join("林小雨", client_for("lin"))
    room.go_to("voting")
    room.vote(pupil, 1)
    room.go_to("key")
    [vote] = pupil.get("/account/download/").json()["game_votes"]
    assert (vote["choice"], vote["key"], vote["marks"]) == (1, 1, 1)
    pupil.post("/account/delete/", {"password": PASSWORD, "understood": "on"})
    assert not room.game.players.exists() and match_of(room.game).majority == 1
    teacher.post("/account/delete/", {"password": PASSWORD, "understood": "on"})
    assert not Game.objects.exists()


def test_clean_up_ends_forgotten_games_and_keeps_old_guests_in_reports(open_room, wait):
    old, recent = open_room(), open_room()
    gone, returning = old.join("小雨"), old.join("张伟")
    old.go_to("voting")
    old.vote(gone, 1)
    old.go_to("key")
    wait(days=181)
    recent.join("张伟", returning)
    recent.go_to("voting")
    call_command("clean_up")
    assert old.game.is_finished and not recent.game.is_finished
    assert [user.pk for user in User.objects.filter(is_guest=True)] == [returning.player.user_id]
    assert "小雨 1" in words(old.teacher.get(url("report", old)))


@pytest.mark.parametrize(("problem", "is_marked"), [(CLOZE, True), (PLAIN, False)])
def test_the_histogram_speaks_of_the_system_only_where_it_marks_it(open_room, teacher, problem, is_marked):
    room = open_room(problem)
    pupil = room.join("小雨")
    room.go_to("voting")
    room.vote(pupil, 1)
    room.go_to("key")
    report = teacher.get(url("report", room)).text
    assert "Pupils by score." in report and ("▲" in report) == is_marked


def test_teams_are_dealt_evenly_in_a_few_queries(open_room, django_assert_max_num_queries):
    game = open_room().game
    for number in range(30):
        game.players.create(name=f"学生{number}")
    with django_assert_max_num_queries(10):
        starting.change_rules(game, {"team_count": 3})
    assert sorted(game.players.values_list("team", flat=True)) == [1] * 10 + [2] * 10 + [3] * 10


def test_a_corrected_key_is_saved_with_its_explanation_which_stays_editable(open_room, teacher):
    room, sent = open_room(), {"key": 0, "explanation": "小船使画更美。"}
    pupil, page = room.join("小雨"), url("item", room, 1)
    room.go_to("key")
    room.game.items.update(explanation_en="The boat is needless.")
    asked = teacher.post(page, {"key": 0}).text
    assert "written for the old key" in asked and EXPLANATION in asked and "needless" not in asked
    assert "at most 5000" in teacher.post(page, sent | {"explanation": "长" * 5001}).text
    assert room.game.item(1).key == 1
    teacher.post(page, sent)
    assert room.game.item(1).key == 0 and sent["explanation"] in room.projector().text

    stamp = room.phone(pupil).context["stamp"]
    assert "Edit the explanation" in teacher.post(page, {"explanation": "又改了。"}, follow=True).text
    assert "又改了。" in pupil.get(url("play", room), {"seen": stamp}).text


def test_the_pages_of_a_deleted_game_say_so(open_room, teacher):
    room = open_room()
    teacher.post(url("delete", room))
    for name in ("projector", "room", "report", "delete"):
        response = teacher.get(url(name, room))
        assert response.status_code == 404 and "This game has been deleted" in response.text


def test_a_guest_who_logs_in_comes_back_to_the_game(open_room, client_for):
    room, user = open_room(PLAIN), client_for("lin").user
    guest, play = room.join("小雨"), url("play", room)
    assert f'"/account/login/?next={play}"' in room.phone(guest).text
    asked = guest.post(f"/account/login/?next={play}", {"username": "lin", "password": PASSWORD}, follow=True)
    back = guest.post("/account/guest/", {"mine": "yes", "next": asked.context["next"]}, follow=True)
    assert back.context["player"].user == user
