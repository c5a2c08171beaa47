import pytest

from quiz.classes.models import Response

from .papers import EXPLANATION, RIGHT, WRONG, misses, sit, url


def scores(teacher, assignment):
    return teacher.get(url("report", assignment)).context["report"].scores


def test_the_page_shows_who_chose_what_with_the_attention(teacher, exam, enrol):
    for name, choices in {"甲": RIGHT, "乙": WRONG, "丙": WRONG, "丁": {}}.items():
        sit(enrol(name), exam, choices)
    response = teacher.get(url("item", exam, 1))
    on_item = response.context["on_item"]
    assert [[m.name for m in pick.members] for pick in on_item.picks] == [["乙", "丙"], ["甲"], [], []]
    assert [m.name for m in on_item.unanswered] == ["丁"] and on_item.share == 0.25
    assert "乙、丙" in response.text and "heat-" in response.text
    typed = teacher.get(url("item", exam, 3)).context["on_item"].picks
    assert [(pick.text, pick.correct) for pick in typed] == [("浅尝辄止", False), ("半途而废", True)]


def test_a_corrected_key_regrades_everyone_and_keeps_their_answers(teacher, exam, enrol, problem_set):
    sit(enrol("甲"), exam, RIGHT)
    sit(enrol("乙"), exam, WRONG)
    answers = list(Response.objects.order_by("pk").values("choice", "answered_at"))
    assert "mark changed: 2" in teacher.post(url("item", exam, 1), {"key": 0}, follow=True).text
    assert scores(teacher, exam) == [4, 1]
    assert list(Response.objects.order_by("pk").values("choice", "answered_at")) == answers
    assert exam.items.first().first_key == problem_set.problems.get(position=0).key == 1


def test_the_system_is_regraded_on_its_stored_answer(teacher, exam):
    prediction, totals = exam.items.first().prediction, []
    for key in (prediction.choice, (prediction.choice + 1) % 4):
        teacher.post(url("item", exam, 1), {"key": key})
        totals.append(teacher.get(url("report", exam)).context["report"].system_score)
    assert totals[0] == totals[1] + 1 and exam.items.first().prediction == prediction


def test_accepting_a_typed_answer_counts_for_all_who_wrote_it_in_either_script(teacher, exam, enrol):
    for index, typed in enumerate(["浅尝辄止", "淺嘗輒止", "半途而废", "三心二意"]):
        sit(enrol(f"学生{index}"), exam, {3: typed})
    for _ in range(2):
        teacher.post(url("accept", exam, 3), {"response": Response.objects.earliest("pk").pk})
    assert scores(teacher, exam) == [1, 1, 1, 0]
    assert exam.items.get(number=3).key == [["半途而废", "浅尝辄止"]]
    teacher.post(url("item", exam, 3), {"blank_1": "三心二意、半途而废"})
    assert scores(teacher, exam) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("number", "data", "cause"),
    [
        (1, {"key": 4}, "Select a valid choice"),
        (3, {"blank_1": " / "}, "in Chinese characters"),
        (3, {"blank_1": "长" * 31}, "at most 30 characters"),
        (3, {"blank_1": "/".join(chr(0x4E00 + i) for i in range(31))}, "at most 30 idioms"),
    ],
)
def test_a_bad_key_is_refused(teacher, exam, number, data, cause):
    assert cause in teacher.post(url("item", exam, number), data).text
    item = exam.items.get(number=number)
    assert item.key == item.first_key


def test_the_notebook_follows_a_corrected_key(teacher, practice, pupil, enrol):
    other = enrol("王芳")
    sit(pupil, practice, {1: 0})
    sit(other, practice, {1: 1})
    teacher.post(url("item", practice, 1), {"key": 0})
    assert "It was:" in pupil.get(url("review", practice, 1)).text
    other.get("/notebook/")
    assert (misses(pupil), misses(other)) == ({}, {"锦上添花": 1})


def test_an_explanation_of_the_old_key_is_hidden_until_the_teacher_rewrites_it(teacher, practice, pupil):
    sit(pupil, practice, {1: 0})
    practice.items.update(explanation_en="The boat is needless.")
    page = teacher.post(url("item", practice, 1), {"key": 0}, follow=True).text
    assert "written for the old key" in page and EXPLANATION in page and "needless" not in page
    page = pupil.get(url("review", practice, 1)).text
    assert "needless" not in page and page.index("has changed the key") < page.index("✓ Right")
    assert "at most 5000" in teacher.post(url("explanation", practice, 1), {"explanation": "长" * 5001}).text
    teacher.post(url("explanation", practice, 1), {"explanation": "小船使画更美。"})
    assert "小船使画更美。" in pupil.get(url("review", practice, 1)).text
    teacher.post(url("item", practice, 1), {"key": 1})
    assert "小船使画更美。" not in pupil.get(url("review", practice, 1)).text


def test_accepting_one_more_idiom_keeps_the_explanation(teacher, practice, pupil):
    sit(pupil, practice, {3: "浅尝辄止"})
    teacher.post(url("explanation", practice, 3), {"explanation": "没有坚持下去。"})
    teacher.post(url("accept", practice, 3), {"response": Response.objects.get().pk})
    page = pupil.get(url("review", practice, 3)).text
    assert "没有坚持下去。" in page and "changed which answers are accepted" in page


def test_a_typed_answer_is_listed_once_whatever_its_script(teacher, passage, practice, enrol):
    for index, typed in enumerate(["急於求成", "急于求成"]):
        sit(enrol(f"学生{index}"), practice, {3: typed, 6: [typed, "", ""]})
    one, several = (teacher.get(url("item", practice, number)).context["on_item"] for number in (3, 6))
    for picks in (one.picks, several.blanks[0].picks):
        assert [(pick.text, len(pick.members)) for pick in picks] == [("急于求成", 2)]
    teacher.post(url("accept", practice, 3), {"response": Response.objects.earliest("pk").pk})
    assert practice.items.get(number=3).key == [["半途而废", "急于求成"]]
