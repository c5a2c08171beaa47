from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from chengyu_site.tests.database_fixtures import PASSWORD
from quiz.accounts.models import User
from quiz.practice.models import Answer, Memory
from quiz.practice.scores import Score, everyone_by_mode, first_attempts, leader, scores_by
from quiz.practice.tests.playing import answer, only_problem, play, start, steps
from quiz.problems.models import Problem

pytestmark = pytest.mark.usefixtures("bank")


def tallies_match_answers():
    tallied = {mode: score for mode, score in everyone_by_mode().items() if score.answers}
    return tallied == scores_by(Answer.objects.filter(is_first=True), "mode")


def test_the_scoreboard_compares_everyone_on_my_questions(client_for):
    me, other = client_for("me"), client_for("other")
    play(other, "coherence", right=4)
    only_problem(Problem.objects.filter(kind="cloze").first())
    play(me, right=1)
    play(other, right=0)
    its = int(me.user.answers.get().system_correct)
    page = me.get("/scoreboard/")
    assert page.context["mine"] == [("Cloze", Score(1, 1, its), Score(2, 1, 2 * its))]
    assert [(label, s.correct, s.answers) for label, s in page.context["everyone"]] == [
        ("Cloze", 1, 2),
        ("Coherence", 4, 10),
    ]
    assert "89.5%" in page.text


def test_only_the_first_attempt_at_a_sentence_counts_in_any_mode(client):
    only_problem(Problem.objects.filter(kind="cloze").first())
    learner = play(client, "random", right=0).learner
    play(client, "confusable", right=1)
    assert [(a.mode, a.correct) for a in first_attempts(learner)] == [("random", False)]
    assert tallies_match_answers()


@pytest.mark.parametrize(
    ("wins", "losses", "expected"), [(5, 0, ""), (6, 0, "learner"), (1, 9, "system"), (3, 7, "")]
)
def test_a_handful_of_answers_is_not_a_win(client, wins, losses, expected):
    play(client)
    ids = list(Answer.objects.values_list("pk", flat=True))
    Answer.objects.update(correct=True, system_correct=True)
    Answer.objects.filter(pk__in=ids[:wins]).update(system_correct=False)
    Answer.objects.filter(pk__in=ids[wins : wins + losses]).update(correct=False)
    assert leader(Answer.objects.all()) == expected


def test_logging_in_adds_a_guests_history_and_keeps_the_earlier_first_attempt(client, client_for):
    me = client_for("me")
    play(client, "coherence", right=10)
    problem = only_problem(Problem.objects.filter(kind="cloze").first())
    play(client, right=0)
    play(me, right=1)
    client.post("/account/login/", {"username": "me", "password": PASSWORD})
    client.post("/account/guest/", {"mine": "yes"})
    assert list(User.objects.all()) == [me.user]
    assert me.user.answers.count() == 12 and me.user.rounds.count() == 3
    assert not first_attempts(me.user).get(problem=problem).correct
    assert Memory.objects.get(idiom__text=problem.idiom).misses == 1
    assert tallies_match_answers()


def test_a_deleted_account_leaves_the_scoreboard(client_for):
    me = client_for("me")
    play(me)
    play(client_for("other"), right=3)
    me.post("/account/delete/", {"understood": "on", "password": PASSWORD})
    assert everyone_by_mode()["random"].correct == 3 and tallies_match_answers()


def test_progress_shows_levels_misuses_confusions_and_wins(client):
    missed = steps(play(client, "confusable", right=9, level=3))[9]
    judged = steps(play(client, "coherence", right=10))
    context = client.get("/progress/").context
    assert [(label, s.correct, s.answers) for label, s in context["by_level"]] == [
        ("Advanced", 9, 10),
        ("Exam", 10, 10),
    ]
    # A problem whose wrong sentences are of several kinds counts for none.
    kinds = Counter(step.problem.get_misuse_kind_display() for step in judged if step.problem.misuse_kind)
    assert {label: score.correct for label, score in context["by_misuse"]} == kinds != {}
    [(one, other, count)] = context["confused"]
    idioms = missed.question.shape.idioms
    assert ({str(one), str(other)}, count) == ({idioms[missed.key], idioms[missed.answer.choice]}, 1)
    assert (
        context["page"].paginator.count == Answer.objects.filter(correct=True, system_correct=False).count()
    )


def test_the_chart_turns_to_weeks_when_the_days_do_not_fit(client):
    play(client)
    play(client)
    assert len(client.get("/progress/").context["columns"]) == 1
    for days, pk in enumerate(Answer.objects.values_list("pk", flat=True)):
        Answer.objects.filter(pk=pk).update(answered_at=timezone.now() - timedelta(days=days))
    timeline = client.get("/progress/").context["timeline"]
    assert timeline.by_week and sum(score.answers for _, score in timeline.periods) == 20


def test_my_download_holds_my_answers_and_no_open_key(client, client_for):
    play(client_for("other"))
    step = steps(start(client))[0]
    answer(client, step)
    [record] = client.get("/account/download/").json()["answers"]
    assert (record["shown"], record["choice"], record["key"]) == (step.question.content, step.key, step.key)


@pytest.mark.parametrize("url", ["/", "/scoreboard/", "/progress/", "/notebook/", "/list/", "/account/"])
def test_a_visitor_can_read_the_page_without_becoming_a_guest(client, url):
    assert client.get(url).status_code == 200
    assert not User.objects.exists()
