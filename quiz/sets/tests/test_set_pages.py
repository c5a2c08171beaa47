from io import BytesIO

import openpyxl
import pytest
from django.urls import reverse

from quiz.papers.exporting.examples import EXAMPLES
from quiz.papers.importing import read_file
from quiz.papers.tests.papers import (
    CLOZE,
    COHERENCE,
    DOUBLE,
    IDIOMS,
    OPTION_LINE,
    SENTENCE_LINES,
    SENTENCES,
    TEXT,
)
from quiz.problems.keys import is_correct
from quiz.problems.models import Kind, Prediction, Problem, ProblemSet, Question
from quiz.sets.changes import create_set
from quiz.sets.queries import problems_in


def url(name, *arguments):
    return reverse(f"problems:{name}", args=arguments)


def download(teacher, address):
    return b"".join(teacher.get(address).streaming_content)


def draw(teacher, **data):
    response = teacher.post(url("draw"), {"title": "随堂", "count": 5} | data, follow=True)
    return response.text, list(Problem.objects.filter(problem_set__owner=teacher.user))


@pytest.mark.parametrize(
    ("fields", "content", "key"),
    [
        ({"text": TEXT.replace("____", "＿＿"), "options": OPTION_LINE, "key": "ａ"}, CLOZE, 0),
        ({"text": DOUBLE["text"], "options": "\r\n".join(map(" ".join, DOUBLE["options"]))}, DOUBLE, None),
        ({"text": TEXT, "key": "画蛇添足/多此一举"}, {"text": TEXT}, [["画蛇添足", "多此一举"]]),
        ({"text": TEXT, "options": "A．画蛇添足 B．画龙点睛\n雪中送炭\nD．抛砖引玉", "key": "C"}, CLOZE, 2),
        ({"text": TEXT, "options": OPTION_LINE, "explanation": "有同学因此选B，其实不对。"}, CLOZE, None),
        (
            {
                "kind": "plain",
                "passage": "他真是罄竹难书。",
                "text": "错在哪里？",
                "options": "褒贬 不当\n对象不当",
                "key": "A",
            },
            {"question": "错在哪里？", "passage": "他真是罄竹难书。", "options": ["褒贬 不当", "对象不当"]},
            0,
        ),
        (
            {"kind": "complete", "text": "守株待（ ）、对□□琴", "key": "兔 牛 弹"},
            {"text": "守株待____、对________琴", "task": "complete"},
            [["兔"], ["牛"], ["弹"]],
        ),
        (
            {"kind": "meaning", "text": "比喻做多余的事：", "key": "画蛇添足/多此一举"},
            {"text": "比喻做多余的事：____", "task": "meaning"},
            [["画蛇添足", "多此一举"]],
        ),
        ({"kind": "correct", "text": SENTENCE_LINES, "key": "A"}, COHERENCE, 0),
        (
            {
                "kind": "wrong",
                "text": "\n".join(s["text"] for s in SENTENCES),
                "options": "125\n②③④",
                "key": "B",
            },
            {"sentences": SENTENCES, "ask": "wrong", "options": [[0, 1, 4], [1, 2, 3]]},
            1,
        ),
    ],
)
def test_every_form_of_problem_can_be_written_by_hand(teacher, fields, content, key):
    editor = teacher.post(url("new"), {"title": "自编"}).url
    teacher.post(editor, {"kind": "cloze"} | fields)
    problem = Problem.objects.get(problem_set__title="自编")
    assert (problem.content, problem.key) == (content, key)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": TEXT, "options": OPTION_LINE, "key": "E"}, "does not name one answer"),
        ({"text": TEXT, "options": OPTION_LINE, "key": "?", "explanation": "故选B。"}, "does not name one"),
        ({"text": TEXT, "options": "画蛇添足\n雪中送炭\n画蛇添足"}, "A and C are the same"),
        ({"kind": "wrong", "text": SENTENCE_LINES, "options": "12\n21"}, "A and B are the same"),
        ({"text": TEXT, "options": "A．画蛇添足\nC．雪中送炭\nD．抛砖引玉", "key": "C"}, "C is out of turn"),
        ({"text": TEXT, "passage": "一段材料。"}, "Only a plain question"),
        ({"kind": "complete", "text": "守株待____", "options": "兔\n牛"}, "leave this empty"),
        ({"kind": "plain", "text": "哪个对？"}, "Write 2 to 10 options"),
        ({"text": TEXT, "options": "画蛇添足"}, "Write 2 to 10 options"),
        ({"text": "长" * 2000 + "____"}, "longer than 2000"),
        ({"kind": "wrong", "text": "他不厌其烦，津津有味。\n门可罗雀。"}, "Sentence 1: put"),
        ({"kind": "wrong", "text": SENTENCE_LINES, "options": "12\n15"}, "numbers from 1 to 4"),
    ],
)
def test_the_editor_names_what_is_wrong(teacher, problem_set, fields, message):
    assert message in teacher.post(url("write", problem_set.pk), {"kind": "cloze"} | fields).text
    assert problem_set.problems.count() == len(EXAMPLES)


def test_an_edit_changes_only_what_was_edited(teacher, problem_set):
    for problem, example in zip(problems_in(problem_set), EXAMPLES, strict=True):
        fields = teacher.get(url("edit_problem", problem.pk)).context["form"].initial
        teacher.post(url("edit_problem", problem.pk), fields | {"text": fields["text"] + "！"})
        problem.refresh_from_db()
        assert str(problem.content).count("！") == 1
        assert (str(problem.shape).replace("！", ""), problem.key) == (str(example.problem), example.answer)


def test_problems_can_be_moved_and_removed(teacher, problem_set):
    first, second, third, *rest = problems_in(problem_set)
    teacher.post(url("problem", second.pk), {"up": ""})
    teacher.post(url("problem", third.pk), {"remove": ""})
    assert problems_in(problem_set) == [second, first, *rest]


def test_removing_a_problem_stays_on_its_page(teacher):
    long = create_set(teacher.user, "题库", [Problem(content=CLOZE, key=0) for _ in range(102)])
    *_, before, gone, last = problems_in(long)
    assert teacher.post(url("problem", gone.pk), {"remove": ""}).url.endswith(f"?page=3#card-{last.pk}")
    assert teacher.post(url("problem", last.pk), {"remove": ""}).url.endswith(f"?page=2#card-{before.pk}")


def test_problems_move_to_another_set_or_to_a_new_one(teacher, problem_set):
    first, second, third, *rest = problems_in(problem_set)
    for _tap in range(2):
        teacher.post(url("move", problem_set.pk), {"chosen": [third.pk], "title": "第二单元"})
    other = ProblemSet.objects.get(title="第二单元")
    teacher.post(url("move", problem_set.pk), {"chosen": [second.pk, first.pk], "into": other.pk})
    assert (problems_in(other), problems_in(problem_set)) == ([third, first, second], rest)


def test_problems_move_only_between_ones_own_sets(teacher, problem_set, client_for):
    foreign = create_set(client_for("other").user, "别人的", [theirs := Problem(content=CLOZE)])
    teacher.post(
        url("move", problem_set.pk), {"chosen": [problem_set.problems.first().pk], "into": foreign.pk}
    )
    teacher.post(url("move", problem_set.pk), {"chosen": [theirs.pk], "title": "拿来"})
    assert (problems_in(foreign), ProblemSet.objects.count()) == ([theirs], 2)


def test_a_shared_set_names_its_owner(problem_set, client_for):
    ProblemSet.objects.update(is_shared=True)
    assert "Shared by teacher" in client_for("other").get(url("set", problem_set.pk)).text


@pytest.fixture
def small_bank(db):
    Problem.objects.all().delete()
    Problem.objects.create(content=CLOZE, key=0, level=1)
    Problem.objects.create(content={"text": "大家都在____地训练。"}, key=[["争分夺秒"]], level=4)
    Problem.objects.create(content=COHERENCE, key=0, level=1)


def test_the_draw_offers_only_what_the_bank_has(small_bank, teacher):
    fields = teacher.get(url("draw")).context["form"].fields
    assert [value for value, _ in fields["kind"].choices] == ["", "cloze", "written", "coherence"]
    assert [value for value, _ in fields["level"].choices] == ["", 1, 4]
    assert "only at these levels: Beginner" in draw(teacher, kind="coherence", level=4)[0]
    assert sorted(p.key for p in draw(teacher, kind="written")[1]) == [[["争分夺秒"]], [["画蛇添足"]]]


def test_a_draw_adds_to_a_set_what_it_does_not_hold(small_bank, teacher):
    own = create_set(teacher.user, "第一单元", [Problem(content=CLOZE, key=0)])
    draw(teacher, title="", into=own.pk, level=1)
    assert [problem.content for problem in problems_in(own)] == [CLOZE, COHERENCE]


def test_a_set_is_drawn_by_level_as_copies(bank, teacher):
    before = Problem.objects.bank().count()
    _, problems = draw(teacher, level=2, kind=Kind.CLOZE)
    assert {(p.level, p.kind) for p in problems} == {(2, Kind.CLOZE)}
    assert len({p.idiom for p in problems}) == 5 and Problem.objects.bank().count() == before


def test_a_set_drawn_by_idioms_names_those_that_the_bank_lacks(bank, teacher):
    wanted = list({p.idiom for p in Problem.objects.bank().filter(kind=Kind.CLOZE) if len(p.idiom) == 4})[:2]
    text, problems = draw(teacher, kind=Kind.WRITTEN, idioms=f"1. {wanted[0]}，{wanted[1]}\n不是成语")
    assert {(p.idiom, p.kind) for p in problems} == {(idiom, Kind.WRITTEN) for idiom in wanted}
    assert "no such problem for: 不是成语" in text


def test_an_empty_draw_makes_no_set(teacher):
    assert "The bank has no such problems" in draw(teacher)[0] and not ProblemSet.objects.exists()


def test_a_set_shows_the_systems_score_on_the_problems_with_a_key(teacher, problem_set):
    Problem.objects.filter(pk=problems_in(problem_set)[0].pk).update(key=None)
    while Prediction.objects.count() < len(EXAMPLES):
        teacher.post(url("system_score", problem_set.pk))
    right = sum(
        is_correct(e.answer, Prediction.objects.get(question=Question.of(e.problem)).choice)
        for e in EXAMPLES[1:]
    )
    assert f"{right}<small> / 4</small>" in teacher.get(url("set", problem_set.pk)).text


def test_a_copy_of_a_shared_set_is_ones_own_and_private(teacher, problem_set, client_for):
    teacher.post(url("settings", problem_set.pk), {"title": "共享", "is_shared": "on"})
    other = client_for("other")
    other.post(url("copy", problem_set.pk))
    teacher.post(url("delete", problem_set.pk))
    copy = ProblemSet.objects.get()
    assert (copy.owner, copy.is_shared) == (other.user, False)
    assert [problem.shape for problem in problems_in(copy)] == [example.problem for example in EXAMPLES]


def test_the_printed_paper_holds_the_key_only_when_asked(teacher, problem_set):
    plain, keyed = (teacher.get(url("print", problem_set.pk) + query).text for query in ("", "?key"))
    for secret in ("参考答案", "争分夺秒", "比喻做了多余的事"):
        assert secret in keyed and secret not in plain


@pytest.mark.parametrize("extension", ["docx", "xlsx", "jsonl"])
def test_a_download_imports_back_with_or_without_the_key(teacher, problem_set, extension):
    address = url("export", problem_set.pk, extension)
    keyed, plain = (read_file(download(teacher, address + query), IDIOMS).drafts for query in ("", "?no-key"))
    assert [(d.content, d.answer, d.explanation) for d in keyed] == [
        (p.content, p.key, p.explanation) for p in problems_in(problem_set)
    ]
    assert [(d.content, d.answer, d.explanation) for d in plain] == [(d.content, None, "") for d in keyed]


def test_a_title_stays_text_in_the_sheet_and_in_the_file_name(teacher, problem_set):
    teacher.post(url("settings", problem_set.pk), {"title": '=1+1"/\r\n\x07x'})
    address = url("export", problem_set.pk, "xlsx")
    cell = openpyxl.load_workbook(BytesIO(download(teacher, address))).active["A1"]
    assert (cell.value, cell.data_type) == ('=1+1"/ x', "s")
    assert teacher.get(address)["Content-Disposition"] == 'attachment; filename="=1+1__ x.xlsx"'
