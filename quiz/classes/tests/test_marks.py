"""Blanks that are marked one by one, weights, and questions on which the system abstains."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from quiz.classes.models import Assignment

from .papers import RIGHT, WRONG, answer, report_of, sit, url, workbook

TWO_RIGHT = ["拔苗助长", "按部就班", "水到渠成"]
NONE_RIGHT = ["急于求成", "按部就班", ""]


def weigh(teacher, assignment, weights, **fields):
    data = {f"weight_{item.number}": weights.get(item.number, 1) for item in assignment.items.all()}
    return teacher.post(url("weights", assignment), data | fields, follow=True).text


def gradebook_results(teacher, classroom):
    return [line.results[0] for line in teacher.get(url("gradebook", classroom)).context["book"].lines]


@pytest.fixture
def sat(passage, exam, pupil, enrol):
    sit(pupil, exam, RIGHT | {6: TWO_RIGHT})
    sit(enrol("王芳"), exam, WRONG | {6: NONE_RIGHT})
    return exam


def test_each_blank_is_marked_and_reported_by_itself(teacher, classroom, sat, pupil):
    report = report_of(teacher, sat)
    assert report.scores == [r.score for r in gradebook_results(teacher, classroom)] == [7, 0]
    on_item = report.item_reports[5]
    assert on_item.share == 2 / 6 and [blank.share for blank in on_item.blanks] == [0.5, 0, 0.5]
    assert [(pick.text, len(pick.members)) for pick in on_item.blanks[1].picks] == [("按部就班", 2)]
    marks, _answers, blanks = (list(s.values) for s in workbook(teacher.get(url("report_download", sat))))
    assert (marks[1][-1], marks[-1][2], blanks[1][3:]) == (2, 8, (1, 0, 1))
    teacher.post(url("release", sat))
    assert "7/8" in pupil.get(url("home")).text and "2/3" in pupil.get(url("assignment", sat)).text


def test_an_idiom_is_accepted_for_its_blank_alone(teacher, sat):
    item = sat.items.get(number=6)
    teacher.post(url("accept", sat, 6), {"response": item.responses.latest("pk").pk, "blank": 2})
    assert report_of(teacher, sat).scores == [8, 1]
    assert sat.items.get(number=6).key == [["拔苗助长"], ["循序渐进", "按部就班"], ["水到渠成"]]


def test_weights_count_alike_for_pupils_and_the_system_everywhere(teacher, classroom, sat):
    system = sat.items.get(number=6).prediction.choice
    teacher.post(
        url("item", sat, 6), {"blank_1": f"拔苗助长/{system[0]}", "blank_2": "甲乙", "blank_3": "丙丁"}
    )
    teacher.post(url("item", sat, 1), {"key": sat.items.first().prediction.choice})
    assert "out of 11" in weigh(teacher, sat, {1: 5, 2: 0, 3: 0, 4: 0, 5: 0, 6: 2}, by_blank_6="on")
    report, results = report_of(teacher, sat), gradebook_results(teacher, classroom)
    assert report.system_score == results[0].system_score == 7
    assert report.scores == [r.score for r in results] and report.scores[0] in (2, 7)
    assert report.distribution[-1].highest == 11


@pytest.mark.parametrize(
    ("weights", "cause"), [({1: 101}, "less than or equal to 100"), (dict.fromkeys(RIGHT, 0), "At least one")]
)
def test_impossible_weights_are_refused(teacher, exam, weights, cause):
    assert cause in weigh(teacher, exam, weights) and Assignment.objects.get().full_marks == 5


@pytest.mark.django_db(transaction=True)
def test_an_assignment_from_before_keeps_its_marks_until_the_teacher_decides(teacher, classroom, sat):
    latest = MigrationExecutor(connection).loader.graph.leaf_nodes()
    MigrationExecutor(connection).migrate([("classes", "0002_reasons")])
    MigrationExecutor(connection).migrate(latest)
    teacher.post(
        url("item", sat, 6), {"blank_1": "拔苗助长", "blank_2": "循序渐进", "blank_3": "水到渠成/甲乙"}
    )
    [result, _] = gradebook_results(teacher, classroom)
    assert (report_of(teacher, sat).scores, result.score, result.assignment.full_marks) == ([5, 0], 5, 6)
    assert "out of 8" in weigh(teacher, sat, {}, by_blank_6="on") and report_of(teacher, sat).scores == [7, 0]


def test_plain_and_recall_questions_are_marked_and_left_out_of_the_comparison(
    teacher, classroom, problem_set, assign, pupil
):
    problem_set.problems.exclude(position=0).delete()
    for position, (content, key) in enumerate(
        [
            ({"question": "哪个成语是贬义的？", "options": ["雪中送炭", "半途而废"]}, 1),
            ({"text": "画蛇____足，半途而____", "task": "complete"}, [["添"], ["废"]]),
            ({"text": "比喻做事不能坚持到底：____", "task": "meaning"}, [["半途而废"]]),
        ],
        1,
    ):
        problem_set.problems.create(position=position, content=content, key=key)
    exam = assign()
    system = exam.items.first().prediction.choice
    teacher.post(url("item", exam, 1), {"key": system})
    sit(pupil, exam, {1: system, 2: 1, 3: ["添", "费"], 4: "半途而废"})
    teacher.post(url("release", exam))
    report, [result] = report_of(teacher, exam), gradebook_results(teacher, classroom)
    assert (report.scores, report.system_score, report.compared_marks, report.level_with_system) == (
        [4],
        1,
        1,
        1,
    )
    assert (result.score, result.system_score, result.compared, result.beats_system) == (4, 1, 1, False)
    assert "worth 1 of the 5 marks" in pupil.get(url("assignment", exam)).text
    assert "On those you have 1." in pupil.get(url("assignment", exam)).text
    assert "On those the class’s mean is 1.0." in teacher.get(url("report", exam)).text
    assert (
        workbook(teacher.get(url("gradebook_download", classroom)))
        .active["C5"]
        .value.startswith("1 of the 1")
    )
    for number in (2, 3, 4):
        pages = [
            teacher.get(url("item", exam, number)),
            teacher.get(url("projector", exam, number) + "?answer"),
        ]
        assert all(
            "no way to answer" in page.text for page in [*pages, pupil.get(url("review", exam, number))]
        )


def test_i_dont_know_is_said_in_words(teacher, practice, pupil):
    pupil.post(url("start", practice))
    answer(pupil, practice, 3, "", give_up="1")
    pages = [pupil.get(url("review", practice, 3)), teacher.get(url("paper", practice, pupil.member))]
    assert all("I don’t know" in page.text for page in [*pages, teacher.get(url("item", practice, 3))])
    assert (
        workbook(teacher.get(url("report_download", practice)))["Answers given"]["F2"].value == "I don’t know"
    )


def test_an_answer_too_long_for_a_key_is_not_accepted(teacher, exam, pupil):
    sit(pupil, exam, {3: "半途而废" * 15})
    item = exam.items.get(number=3)
    page = teacher.post(url("accept", exam, 3), {"response": item.responses.get().pk}, follow=True).text
    assert "An answer has at most" in page and exam.items.get(number=3).key == item.key
