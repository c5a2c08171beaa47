import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from quiz.classes.figures import discrimination, distribution
from quiz.problems.keys import is_correct

from .papers import EXPLANATION, RIGHT, WRONG, sit, url

# The questions that each pupil gets right.
MARKS = {"甲": [1, 2, 3, 4, 5], "乙": [1, 2, 3, 4], "丙": [1, 2, 5], "丁": [1, 5], "戊": [5]}


@pytest.fixture
def sat(exam, enrol):
    for name, right in MARKS.items():
        sit(enrol(name), exam, WRONG | {number: RIGHT[number] for number in right})
    sit(enrol("在写"), exam, {1: 3}, hand_in=False)
    enrol("缺考")
    return exam


def test_the_class_is_compared_with_the_system_on_finished_papers(teacher, sat):
    response = teacher.get(url("report", sat))
    report = response.context["report"]
    system = sum(is_correct(item.key, item.prediction.choice) for item in sat.items.all())
    assert (report.scores, report.mean, report.median, report.system_score) == ([5, 4, 3, 2, 1], 3, 3, system)
    assert report.ahead_of_system == 5 - system == response.text.count("★")
    assert [bar.pupils for bar in report.distribution] == [0, 1, 1, 1, 1, 1]
    assert "5 of 7 finished" in response.text and "1 of 5 answered" in response.text


def test_each_question_has_its_share_and_its_correlation_with_the_rest(teacher, sat):
    items = teacher.get(url("report", sat)).context["report"].item_reports
    assert [item.share for item in items] == [0.8, 0.6, 0.4, 0.4, 0.8]
    # By hand: marks 1 1 1 1 0 against 4 3 2 1 1, and marks 1 0 1 1 1 against 4 4 2 1 0.
    assert items[0].discrimination == pytest.approx(1.2 / (0.8 * 6.8) ** 0.5)
    assert items[4].discrimination == pytest.approx(-1.8 / (0.8 * 12.8) ** 0.5)


def test_a_negative_discrimination_is_marked_in_the_report_and_on_its_question(teacher, sat):
    for page in (url("report", sat), url("item", sat, 5)):
        assert '<b class="wrong">-0.56</b>' in teacher.get(page).text
    almost_zero = render_to_string("classes/discrimination.html", {"on_item": {"discrimination": -0.001}})
    assert almost_zero.strip() == "0.00"


@pytest.mark.parametrize(
    ("marks", "scores"),
    [([True, False], [2, 0]), ([True] * 5, [1, 2, 3, 4, 5]), ([True, False] * 3, [1, 0] * 3)],
)
def test_there_is_no_discrimination_for_few_pupils_or_without_spread(marks, scores):
    assert discrimination(marks, scores) is None


@pytest.mark.parametrize("total", [1, 10, 11, 25, 200])
def test_the_bars_cover_every_score_once(total):
    bars = distribution(range(total + 1), total, total)
    assert [score for bar in bars for score in range(bar.lowest, bar.highest + 1)] == list(range(total + 1))
    assert len(bars) <= 11 and sum(bar.pupils for bar in bars) == total + 1 and bars[-1].holds_system


def test_the_projector_holds_back_the_answer_and_names_nobody(teacher, sat):
    question = teacher.get(url("projector", sat, 1)).text
    assert "画蛇添足" in question and EXPLANATION not in question and "heat-" not in question
    revealed = teacher.get(url("projector", sat, 1) + "?answer").text
    assert EXPLANATION in revealed and "heat-" in revealed and "80%" in revealed and "戊" not in revealed


def test_a_pupils_paper_shows_what_they_chose(teacher, sat, classroom):
    page = teacher.get(url("paper", sat, classroom.members.get(name="戊"))).text
    assert "1/5" in page and "浅尝辄止" in page and "锦上添花" in page


def test_query_counts_do_not_grow_with_the_class(teacher, classroom, exam, pupil, enrol):
    pages = [url(name, classroom) for name in ("classroom", "gradebook", "gradebook_download")]
    pages += [url("home"), url("report", exam), url("report_download", exam), url("pupil", pupil.member)]
    pages += [url("item", exam, 1), url("item", exam, 3), url("projector", exam, 3) + "?answer"]

    def counts():
        found = []
        for client, page in [*((teacher, page) for page in pages), (pupil, url("home"))]:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(page).status_code == 200
            found.append(len(queries))
        return found

    sit(pupil, exam, WRONG)
    with_one = counts()
    for index in range(8):
        sit(enrol(f"学生{index}"), exam, WRONG | {3: "半途而" + "甲乙丙丁戊己庚辛"[index]})
    assert counts() == with_one


def test_markup_stays_text_on_every_page(teacher, classroom, problem_set, assign, enrol, issue, clock):
    markup = "<i>甲</i>"
    teacher.post(url("settings", classroom), {"name": markup})
    problem_set.problems.filter(position=0).update(
        content={"text": f"{markup}____", "options": [markup, "画蛇添足"]}, explanation=markup
    )
    exam, pupil = assign(title=markup), enrol(markup)
    pupil.post(url("start", exam))
    texts = [pupil.get(url("question", exam, position)).text for position in RIGHT]
    sit(pupil, exam, {1: 0})
    clock.advance(hours=3)
    pages = [url(name, classroom) for name in ("classroom", "gradebook", "invite", "delete")]
    pages += [url(name, pupil.member) for name in ("pupil", "remove")]
    pages += [url(name, exam) for name in ("report", "change", "delete_assignment")]
    pages += [url("item", exam, 1), url("projector", exam, 1) + "?answer", url("paper", exam, pupil.member)]
    texts += [teacher.get(page).text for page in pages]
    texts += [pupil.get(page).text for page in (url("home"), url("assignment", exam), url("review", exam, 1))]
    texts += [teacher.post(url("roster", classroom), {"roster": f"a{markup}\n{markup}"}).text]
    assert all("&lt;i&gt;" in text and "<i>" not in text for text in texts)


def test_an_early_release_is_shown_as_the_deadline_and_chinese_dates_have_no_leading_zero(teacher, exam):
    teacher.cookies["django_language"] = "zh-hans"
    assert ">3月1日 12:00<" in teacher.get(url("report", exam)).text
    teacher.post(url("release", exam))
    assert ">3月1日 09:00<" in teacher.get(url("report", exam)).text
