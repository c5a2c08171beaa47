import pytest

from quiz.idioms.models import Idiom
from quiz.practice.models import Round
from quiz.practice.tests.playing import play, start, steps
from quiz.problems.models import Problem, ProblemSet

pytestmark = pytest.mark.usefixtures("bank")


def levels(round_):
    return {step.problem.level for step in steps(round_)}


def test_rounds_repeat_neither_a_problem_nor_an_idiom_within_a_round(client):
    rounds = [steps(play(client, level=2)) for _ in range(2)]
    assert len({step.problem_id for played in rounds for step in played}) == 20
    assert all(len({step.problem.idiom for step in played}) == 10 for played in rounds)


def test_the_level_follows_the_results(client):
    assert levels(play(client, right=9)) == {1}
    assert levels(play(client, right=6)) == {2}
    assert levels(play(client, right=2)) == {2}
    assert levels(play(client, right=0)) == {1}
    assert levels(start(client)) == {1}


def test_random_and_confusable_options_come_from_their_own_lists(client):
    for step in steps(start(client, "random")):
        assert set(step.question.shape.idioms) == {step.problem.idiom, *step.problem.random_distractors}
        assert step.question.shape.options[step.key] == (step.problem.idiom,)
    for step in steps(start(client, "confusable")):
        assert step.question.content == step.problem.content


def test_a_round_can_be_drawn_by_origin(client):
    text = Problem.objects.filter(kind="cloze").last().idiom
    Idiom.objects.update(origin_kind="")
    Idiom.objects.filter(text=text).update(origin_kind="foreign")
    assert [step.problem.idiom for step in steps(start(client, origin_kind="foreign"))] == [text]


def test_a_round_can_be_drawn_from_my_list(client):
    idiom = Idiom.objects.get(text=Problem.objects.filter(kind="cloze").last().idiom)
    client.post(f"/list/{idiom.pk}/", {"listed": "1"})
    assert [step.problem.idiom for step in steps(start(client, source="list"))] == [idiom.text]
    client.post(f"/list/{idiom.pk}/", {"listed": "0"})
    response = client.post("/rounds/", {"mode": "random", "source": "list"}, follow=True)
    assert "Your list is empty" in response.text


def test_a_teachers_problems_are_never_asked(client, client_for):
    Problem.objects.update(problem_set=ProblemSet.objects.create(owner=client_for("t").user, title="t"))
    assert "No question matches" in client.post("/rounds/", {"mode": "random"}, follow=True).text
    assert not Round.objects.exists()


def test_an_unknown_mode_is_refused(client):
    assert client.post("/rounds/", {"mode": "other"}).status_code == 400
