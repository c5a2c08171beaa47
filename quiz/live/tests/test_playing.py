import re

import pytest

from quiz.classes.tests.papers import misses
from quiz.live.models import Vote
from quiz.live.scores import Match, match_of, standings_of
from quiz.system.client import system
from quiz.system.refusals import Refusal

from .rooms import (
    CLOZE,
    COHERENCE,
    EVERY_FORM,
    EXPLANATION,
    PLAIN,
    PROSE,
    RECALL,
    TWO_BLANKS,
    WRITTEN,
    url,
    words,
)


def points(room):
    return {standing.name: standing.points for standing in standings_of(room.game).players}


def test_every_form_is_played_from_the_vote_to_the_report(open_room, teacher):
    room = open_room(*EVERY_FORM)
    [phone] = room.crowd(1)
    for _content, key in EVERY_FORM:
        room.go_to("voting")
        room.poll([phone], [key if isinstance(key, int) else [accepted[0] for accepted in key]])
        assert "1 /1 answered" in words(room.projector())
        votes = room.go_to("votes")
        assert (
            "Majority" in votes.text and 'class="tag system"' not in votes.text and "heat-" not in votes.text
        )
        if votes.context["form"].system_can_answer:
            chosen = room.go_to("system")
            assert "heat-" in chosen.text.partition('class="lines"')[2]
            assert "✓" not in chosen.text + votes.text and EXPLANATION not in chosen.text
        else:
            assert votes.context["next"] == "key"
        assert EXPLANATION in room.go_to("key").text
        assert "✓ Right" in room.phone(phone).text
    room.go_to("finished")
    assert points(room) == {"学生0": 9} and room.game.code is None
    answered = room.game.items.filter(number__lte=6)
    its = sum(sum(i.question.form.marks(i.key, i.prediction.choice)) for i in answered)
    assert match_of(room.game) == Match(7, its)
    assert "can answer 6 of the 8" in teacher.get(url("report", room)).text
    assert all(teacher.get(url("item", room, number)).status_code == 200 for number in range(1, 9))


@pytest.mark.parametrize(
    ("content", "keys", "choice"),
    [(CLOZE[0], (1, 2), 1), (WRITTEN[0], ([["半途而废"]], [["一曝十寒"]]), ["半途而废"])],
)
def test_until_the_reveal_a_phone_gets_the_same_whatever_the_key(
    open_room, client_for, content, keys, choice
):
    def received(key, pupil):
        room = open_room((content, key), counts_speed="on")
        room.join("林小雨", pupil)
        for phase in ("voting", "votes", "system"):
            room.go_to(phase)
            scene = room.vote(pupil, choice).text
            assert EXPLANATION not in scene and not pupil.user.memories.exists()
            [vote] = pupil.get("/account/download/").json()["game_votes"]
            yield re.sub('data-stamp="\\w+"', "", scene), vote | {"cast_at": None}
        assert pupil.get(url("projector", room)).status_code == 404

    assert list(received(keys[0], client_for("one"))) == list(received(keys[1], client_for("other")))


@pytest.mark.parametrize(
    ("problem", "layout"),
    [(CLOZE, ""), (COHERENCE, "of-sentences"), (RECALL, "of-characters"), (PLAIN, ""), (PROSE, "of-prose")],
)
def test_the_projector_arranges_a_question_by_its_kind(open_room, problem, layout):
    assert f'class="asked {layout}"' in open_room(problem).go_to("voting").text


def test_a_move_sent_twice_is_made_once(open_room):
    room, stages = open_room(CLOZE, PLAIN, shows_leaderboard=""), []
    while not room.game.is_finished:
        seen = room.stage
        for _tap in range(2):
            room.press(move="next", stage=seen)
        stages.append(room.stage)
    assert stages == [
        *("1.1.voting", "1.1.votes", "1.1.system", "1.1.key"),
        *("2.1.voting", "2.1.votes", "2.1.key", "2.1.finished"),
    ]


def test_a_poll_is_empty_until_the_scene_changes(open_room, django_assert_max_num_queries):
    room = open_room()
    phone, other = room.crowd(2)
    room.go_to("voting")
    poll = f"{url('play', room)}?seen={room.phone(phone).context['stamp']}"
    room.vote(other, 0)
    with django_assert_max_num_queries(3):
        assert phone.get(poll).status_code == 204
    room.go_to("votes")
    assert "The vote is closed" in phone.get(poll).text


def test_the_countdown_closes_the_vote_and_a_late_one_is_told_so(open_room, wait):
    room = open_room(seconds=20)
    early, late = room.crowd(2)
    room.go_to("voting")
    wait(seconds=19)
    room.poll([early], [1])
    assert room.phone(late).context["seconds_left"] == 1
    wait(seconds=1)
    assert "not counted" in room.vote(late, 1).text and "not counted" in room.vote(early, 0).text
    # Its acknowledgement was lost, and the phone sends it again.
    assert "not counted" not in room.vote(early, 1).text
    room.press(move="next", stage="1.1.voting")
    assert room.stage == "1.1.votes"
    room.go_to("voting")
    assert "not counted" in room.vote(late, 1, number=1).text
    assert list(Vote.objects.values_list("player", "choice")) == [(early.player.pk, 1)]


def test_an_answer_that_comes_a_question_late_stays_out_of_the_present_one(open_room):
    room = open_room(TWO_BLANKS, WRITTEN)
    [phone] = room.crowd(1)
    room.go_to("voting")
    room.go_to("voting")
    scene = room.vote(phone, ["持之以恒", ""], number=1).text
    assert "answer to question 1 arrived after" in scene and "持之以恒" not in scene


def test_a_vote_that_the_network_held_up_does_not_undo_a_later_one(open_room):
    room = open_room()
    [phone] = room.crowd(1)
    room.go_to("voting")
    stored = [
        room.vote(phone, choice, tapped=at).context["choice"] for choice, at in ((2, 20), (0, 10), (0, 30))
    ]
    assert stored == [2, 2, 0]


def test_after_a_discussion_the_last_vote_counts_and_the_silent_keep_theirs(open_room):
    room = open_room()
    phones = room.crowd(3)
    room.go_to("voting")
    room.poll(phones, [0, 0, 1])
    room.go_to("votes")
    room.press(move="again")
    assert "0 /3 answered" in words(room.projector()) and "vote again" in room.phone(phones[0]).text
    room.poll(phones[:1] * 2, [2, 1])
    shown = words(room.go_to("key"))
    assert "2 → 1" in shown and "1 → 2" in shown and 'class="tally repeated"' in room.projector().text
    assert match_of(room.game).majority == 1 and points(room) == {"学生0": 1, "学生1": 0, "学生2": 1}
    room.press(move="again")
    assert room.stage == "1.2.key"


def test_a_tie_with_a_wrong_answer_and_a_skipped_question_score_nothing(open_room):
    room = open_room()
    phones = room.crowd(2)
    room.go_to("voting")
    room.poll(phones, [1, 1])
    room.press(move="skip")
    room.poll(phones, [0, 1])
    assert "Tie" in room.go_to("key").text
    assert match_of(room.game).majority == 0 and points(room) == {"学生0": 0, "学生1": 1}


def test_typed_answers_are_grouped_by_blank_and_one_can_be_accepted(open_room, client_for):
    room = open_room(TWO_BLANKS)
    pupil = room.join("林小雨", client_for("lin"))
    phones = [pupil, *room.crowd(3)]
    room.go_to("voting")
    refused = room.vote(pupil, ["chi zhi", "得心应手"])
    assert "in Chinese characters" in refused.text and 'value="得心应手"' in refused.text
    typed = [
        ["坚持不懈", "得心应手"],
        ["坚持 不懈。", "得心應手"],
        ["持之以恒", ""],
        ["堅持不懈", "游刃有余"],
    ]
    room.poll(phones, typed)
    first, second = room.go_to("key").context["tally"].parts
    assert [(g.piece.text, len(g.votes)) for g in first.groups] == [("坚持不懈", 3), ("持之以恒", 1)]
    assert [len(g.votes) for g in second.groups] == [2, 1] and len(second.passes) == 1
    assert match_of(room.game).majority == 1 and misses(pupil) == {"持之以恒": 1}

    stamp = room.phone(pupil).context["stamp"]
    for _tap in range(2):
        room.press(accept=f"{first.groups[0].votes[0].pk}-0")
    assert match_of(room.game).majority == 2 and misses(pupil) == {}
    assert points(room) == {"林小雨": 2, "学生0": 2, "学生1": 1, "学生2": 2}
    assert "✓ Right" in pupil.get(f"{url('play', room)}?seen={stamp}").text


def test_speed_counts_only_if_the_teacher_says_so(open_room, wait, teacher):
    room = open_room(seconds=20)
    quick, slow = room.crowd(2)
    room.go_to("voting")
    room.vote(quick, 1)
    wait(seconds=10)
    room.poll([slow, quick], [1, 1])
    room.go_to("key")
    assert [(s.rank, s.points) for s in standings_of(room.game).players] == [(1, 1), (1, 1)]
    teacher.post(url("room", room), {"title": "课", "seconds": 20, "team_count": 0, "counts_speed": "on"})
    assert points(room) == {"学生0": 100, "学生1": 75}


def test_the_leaderboard_names_five_or_nobody_and_teams_go_by_their_mean(open_room, teacher):
    room = open_room(team_count=2)
    phones = [*room.crowd(6), room.join("学生6", team=2), room.join("学生7", team=2)]
    room.go_to("voting")
    room.poll(phones, [1] * 7 + [0])
    shown = words(room.go_to("standings"))
    assert shown.count("学生") == 5 and "学生7" not in shown and "2 more with the same score" in shown
    assert "Dragons 1.0 Tigers 0.8" in shown
    teacher.post(url("room", room), {"title": "课", "seconds": 0, "team_count": 0})
    assert "学生" not in room.go_to("finished").text and "Place" not in room.phone(phones[0]).text


def test_the_game_goes_on_without_the_system_which_answers_later(open_room, teacher, monkeypatch):
    def refuse(*arguments):
        raise Refusal("The model is away.")

    room = open_room()
    [phone] = room.crowd(1)
    with monkeypatch.context() as patch:
        patch.setattr(system, "predict", refuse)
        room.go_to("voting")
        room.vote(phone, 1)
        assert "The model is away." in room.go_to("system").text
        assert "画蛇添足" in room.go_to("key").text and EXPLANATION in room.phone(phone).text
        assert match_of(room.game) == Match(0, 0)
    assert teacher.get(url("report", room)).context["report"].match.majority == 1
