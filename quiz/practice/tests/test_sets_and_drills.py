from datetime import timedelta

import pytest
from django.utils import timezone

from quiz.idioms.models import Idiom
from quiz.practice.models import Memory, Round, Tally
from quiz.practice.tests.playing import answer, play, start, steps
from quiz.problems.models import Problem, ProblemSet
from quiz.sets.changes import create_set
from quiz.system.refusals import Withheld

OPTIONS = ["刻舟求剑", "缘木求鱼", "守株待兔", "郑人买履"]
PAPER = [
    ({"text": "情况变了还用老办法，无异于____。", "options": OPTIONS}, 0),
    ({"question": "哪个成语出自《孟子》？", "options": OPTIONS}, 1),
    ({"text": "守株待____", "task": "complete"}, [["兔"]]),
    ({"text": "这道题还没有答案____。", "options": OPTIONS}, None),
]


@pytest.fixture
def owner(client_for):
    Idiom.objects.bulk_create(
        [Idiom(text=text, definition=f"{text}的释义") for text in OPTIONS], ignore_conflicts=True
    )
    client = client_for("owner")
    client.set = create_set(client.user, "自己的卷子", [Problem(content=c, key=key) for c, key in PAPER]).pk
    return client


def test_a_set_is_practised_without_a_class_and_its_misses_come_back_for_review(owner):
    assert "Practise it myself" in owner.get(f"/sets/{owner.set}/").text
    round_ = play(owner, "confusable", right=0, source="set", problem_set=owner.set)
    assert [step.question.content for step in steps(round_)] == [content for content, _ in PAPER[:3]]
    assert set(map(str, Memory.objects.filter(misses=1))) == set(OPTIONS[:3])
    assert not Tally.objects.exists() and owner.get("/scoreboard/").context["mine"] == []
    Memory.objects.update(due=timezone.now() - timedelta(minutes=1))
    assert len(steps(start(owner, "confusable", source="review"))) == 3


def test_the_system_stays_out_of_the_questions_that_it_cannot_answer(owner):
    round_ = play(owner, "confusable", source="set", problem_set=owner.set)
    result = owner.get(round_.get_absolute_url())
    assert (result.context["score"].answers, result.context["compared"].answers) == (3, 1)
    assert "can answer only 1 of these" in result.text
    for step in steps(round_)[1:]:
        page = owner.get(step.get_absolute_url())
        assert "✓ Right" in page.text and "has no way to answer" in page.text
        assert page.context["score"].answers == 1


def test_only_a_shared_set_can_be_practised_by_others(owner, client_for, client):
    other, wish = client_for("other"), {"mode": "confusable", "source": "set", "problem_set": owner.set}
    assert "no longer there" in other.post("/rounds/", wish, follow=True).text
    ProblemSet.objects.update(is_shared=True)
    client.post("/rounds/", wish)
    assert not Round.objects.exists()
    assert "Which idiom fits" in other.post("/rounds/", wish, follow=True).text


def withhold(user, texts):
    raise Withheld("Part of an exam.")


def test_practising_a_set_is_no_way_to_an_open_exams_answers(owner, client_for, settings):
    ProblemSet.objects.update(is_shared=True)
    other = client_for("other")
    started = [
        (who, steps(start(who, "confusable", source="set", problem_set=owner.set))) for who in (owner, other)
    ]
    settings.EXAM_SECRECY_CHECK = f"{__name__}.withhold"
    assert (
        other.post("/rounds/", {"mode": "random", "source": "set", "problem_set": owner.set}).status_code
        == 403
    )
    assert [answer(who, asked[0]).status_code for who, asked in started] == [403, 403]
    assert answer(other, started[1][1][1]).status_code == 403


def test_a_drill_tests_each_of_its_idioms_and_no_others(bank, client):
    tested = Problem.objects.filter(kind="cloze").first().idiom
    Idiom.objects.create(text="生造成语", definition="生造成语就是没有题目的成语。")
    asked = steps(start(client, "confusable", source="group", idioms=f"{tested} 生造成语"))
    keys = [set(step.question.form.tested_idioms(step.key)) & {tested, "生造成语"} for step in asked]
    assert all(keys) and set().union(*keys) == {tested, "生造成语"}
    [meaning] = [step for step in asked if step.problem is None]
    assert "生造成语" not in meaning.question.content["question"]
    assert "✓ Right" in answer(client, meaning).text


def test_a_drill_prefers_problems_that_set_its_idioms_against_each_other(bank, client):
    Idiom.objects.bulk_create([Idiom(text=t, definition="释义") for t in ("甲甲甲甲", "乙乙乙乙")])
    for number, problem in enumerate(Problem.objects.filter(kind="cloze")[:30]):
        rival = "乙乙乙乙" if number < 9 else OPTIONS[0]
        content = {"text": f"第{number}句____。", "options": ["甲甲甲甲", rival, *OPTIONS[1:3]]}
        Problem.objects.filter(pk=problem.pk).update(content=content, key=0, idiom="甲甲甲甲")
    asked = steps(start(client, "confusable", source="group", idioms="甲甲甲甲 乙乙乙乙"))
    assert all("乙乙乙乙" in step.question.content["options"] for step in asked)
