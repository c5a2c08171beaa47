import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from quiz.classes.models import Assignment
from quiz.classes.overlap import Fingerprint, Passage
from quiz.idioms.script import to_traditional
from quiz.problems.models import Problem, ProblemSet
from quiz.system.consultations import consultation
from quiz.system.refusals import Withheld

from .papers import CLOZE, RIGHT, SENTENCES, sit, url

OTHER = "周末我们去郊外爬山，一路上大家有说有笑，真是____。"
FINGERPRINT = Fingerprint([CLOZE, "他真是____。", *(sentence["text"] for sentence in SENTENCES)])


def ask_helper(client, text):
    return client.post(reverse("writing:helper"), {"text": text}).status_code


@pytest.mark.parametrize(
    "text",
    [
        CLOZE,
        to_traditional(CLOZE),
        "这幅山水画 本来已经很完整.他偏要在角上再添1只小船!真是（ ）",
        "x".join(CLOZE),
        CLOZE.replace("山", "⼭").replace("____", "锦上添花"),
        "再添一只小船，真是____",
        "这张山水画本来已经很完整，她偏要在角上再加一只小鸟，真是____。",
        OTHER * 5 + "他偏要在角上再添一只小船" + OTHER * 5,
        "操场上的同学____，十分热闹。",
        "他真是____",
    ],
)
def test_a_retyped_question_is_recognised(text):
    assert FINGERPRINT.overlaps(Passage(text))


@pytest.mark.parametrize(
    "text",
    [
        OTHER,
        "浩如烟海",
        "互联网上的信息浩如烟海，需要仔细辨别。",
        "这幅画是他真是用了心才画成的作品。",
        "",
        "hello",
    ],
)
def test_other_text_with_the_same_idiom_or_words_is_not(text):
    assert not FINGERPRINT.overlaps(Passage(text))


@given(
    st.lists(st.text(" ，。!?_a1\u200b\n", max_size=2), min_size=len(CLOZE), max_size=len(CLOZE)),
    st.booleans(),
)
def test_no_filler_between_the_characters_hides_a_question(fillers, traditional):
    text = to_traditional(CLOZE) if traditional else CLOZE
    assert FINGERPRINT.overlaps(Passage("".join(map("".join, zip(text, fillers, strict=True)))))


def test_the_helper_withholds_an_exam_from_all_but_its_teacher_until_release(
    assign, teacher, pupil, client, clock
):
    exam = assign(opens_at="2027-03-01T10:00", releases_at_deadline="")
    assert ask_helper(client, CLOZE) == 200
    for hours in (1, 24):
        clock.advance(hours=hours)
        assert [ask_helper(c, to_traditional(CLOZE)) for c in (client, pupil, teacher)] == [403, 403, 200]
        assert ask_helper(client, OTHER) == 200
    teacher.post(url("release", exam))
    assert ask_helper(client, CLOZE) == 200


def test_practice_assignments_withhold_nothing(practice, client):
    assert ask_helper(client, CLOZE) == 200


def test_a_running_attempt_closes_the_rest_of_the_site(exam, practice, pupil, bank):
    round_ = pupil.post(reverse("practice:start"), {"mode": "confusable", "source": "bank"}).url
    sit(pupil, practice, RIGHT)
    closed = [round_, "/notebook/", reverse("idioms:entry", args=["画蛇添足"]), reverse("writing:helper")]
    closed += [reverse("problems:sets"), url("review", practice, 1), url("assignment", practice)]
    sit(pupil, exam, {}, hand_in=False)
    assert {pupil.get(address).status_code for address in closed} == {403}
    assert pupil.post(reverse("practice:start"), {"mode": "confusable", "source": "bank"}).status_code == 403
    with pytest.raises(Withheld), consultation(pupil.user, [OTHER]):
        pass
    assert url("assignment", exam) in pupil.get("/").text and pupil.get(url("home")).status_code == 200
    pupil.post(url("hand_in", exam))
    assert {pupil.get(address, follow=True).status_code for address in closed} == {200}


def test_a_shared_set_closes_while_an_exam_uses_it(exam, problem_set, teacher, client_for, clock):
    ProblemSet.objects.update(is_shared=True)
    second_account = client_for("second")
    pages = [reverse(f"problems:{name}", args=[problem_set.pk]) for name in ("set", "print")]
    pages += [reverse("problems:export", args=[problem_set.pk, "xlsx"]), url("assign", problem_set)]
    assert {second_account.get(page).status_code for page in pages} == {403}
    assert {teacher.get(page).status_code for page in pages} == {200}
    clock.advance(hours=3)
    assert {second_account.get(page).status_code for page in pages} == {200}


def test_retyping_the_exam_for_ones_own_class_gets_no_answer_from_the_system(
    exam, client_for, set_for, exam_form
):
    second = client_for("second")
    copy, own = set_for(second.user), second.user.classrooms.create(name="自己的班")
    second.post(url("assign", copy), exam_form(classroom=own.pk))
    own_exam = Assignment.objects.get(classroom=own)
    assert "part of an exam" in second.post(url("system_progress", own_exam), follow=True).text
    assert not own_exam.items.exclude(prediction=None).exists() and ask_helper(second, CLOZE) == 403
    set_page = second.get(reverse("problems:set", args=[copy.pk]))
    assert set_page.status_code == 200 and not set_page.context["answers"].predictions


def test_colleagues_can_give_one_shared_paper_at_the_same_time(
    assign, problem_set, client_for, exam_form, clock
):
    ProblemSet.objects.update(is_shared=True)
    assign(opens_at="2027-03-01T10:00")
    colleague = client_for("colleague")
    own = colleague.user.classrooms.create(name="二班")
    colleague.post(url("assign", problem_set), exam_form(classroom=own.pk, opens_at="2027-03-01T10:00"))
    clock.advance(hours=1)
    assert colleague.get(reverse("problems:set", args=[problem_set.pk])).status_code == 200


def test_drawing_from_the_bank_leaves_out_the_questions_of_an_open_exam(
    bank, problem_set, assign, client_for
):
    problem = Problem.objects.bank().filter(kind="cloze").first()
    problem_set.problems.filter(position=0).update(content=problem.content, key=problem.key)
    assign()
    second = client_for("second")
    data = {"title": "抽题", "count": 10, "kind": "cloze", "idioms": problem.idiom}
    second.post(reverse("problems:draw"), data)
    drawn = Problem.objects.filter(problem_set__owner=second.user)
    assert drawn and problem.content not in [p.content for p in drawn]
