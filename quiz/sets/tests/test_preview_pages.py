import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from quiz.papers.importing import FORM_NAMES
from quiz.papers.tests.papers import (
    CLOZE,
    COHERENCE,
    DOUBLE,
    FILL,
    JUDGE,
    OPTION_LINE,
    PAIR_LINES,
    PAIRS,
    SENTENCE_LINES,
    TEXT,
    causes,
    word_file,
)
from quiz.problems.models import Prediction, Preview, Problem, ProblemSet
from quiz.sets.previews import draft_in
from quiz.sets.queries import problems_in
from quiz.system.consultations import consultation

HTMX = {"HX-Request": "true"}
ONE = f"1．{TEXT}\n{OPTION_LINE}"
LOST_BLANK = f"2．{FILL}\n学书法要____。\n{PAIR_LINES}\n答案：B"


def page(teacher, preview, query=""):
    return teacher.get(reverse("problems:preview", args=[preview.pk]) + query).text


def save(teacher, preview, **data):
    return teacher.post(reverse("problems:preview", args=[preview.pk]), {"title": "练习"} | data)


def press(teacher, preview, **data):
    teacher.post(reverse("problems:item", args=[preview.items.last().pk]), data, headers=HTMX)
    return draft_in(preview.items.last())


def test_an_upload_is_previewed_and_only_then_saved(teacher):
    data = word_file(f"期中练习\n{ONE}\n2．{JUDGE}\n{SENTENCE_LINES}\n3．写一篇作文。\n参考答案\n1．A 2．A")
    response = teacher.post(
        reverse("problems:import"), {"file": SimpleUploadedFile("a.docx", data)}, follow=True
    )
    for expected in ("2 idiom problems were found", "1 part was skipped", "写一篇作文", 'value="期中练习"'):
        assert expected in response.text
    assert not ProblemSet.objects.exists()
    save(teacher, Preview.objects.get())
    saved = ProblemSet.objects.get(owner=teacher.user, is_shared=False)
    assert [(p.content, p.key) for p in problems_in(saved)] == [(CLOZE, 0), (COHERENCE, 0)]


@pytest.mark.parametrize(
    ("text", "file", "message"),
    [
        ("今天不考试。", None, "No idiom questions"),
        ("", b"%PDF-1.4", "This PDF is damaged"),
        (ONE, b"x", "one of the two"),
    ],
)
def test_a_failed_import_says_why_and_keeps_what_was_typed(teacher, text, file, message):
    data = {"text": text} | ({"file": SimpleUploadedFile("a", file)} if file else {})
    response = teacher.post(reverse("problems:import"), data)
    assert message in response.text and f"\n{text}</textarea>" in response.text
    assert not Preview.objects.exists()


def test_saving_twice_makes_one_set(teacher, paste):
    preview = paste(ONE)
    assert save(teacher, preview).url == save(teacher, preview).url
    assert Problem.objects.count() == 1


def test_an_import_can_go_at_the_end_of_ones_own_set_only(teacher, paste, problem_set, client_for):
    foreign = ProblemSet.objects.create(owner=client_for("other").user, title="x", is_shared=True)
    preview = paste(ONE)
    assert "Nothing was saved" in save(teacher, preview, into=foreign.pk).text
    save(teacher, preview, into=problem_set.pk)
    assert problems_in(problem_set)[-1].content == CLOZE


def test_a_faulty_problem_is_announced_and_not_saved(teacher, paste):
    preview = paste(f"{ONE}\n{LOST_BLANK}")
    assert "1 is not saved unless you correct it" in page(teacher, preview)
    save(teacher, preview)
    assert [problem.content for problem in Problem.objects.all()] == [CLOZE]


def test_one_click_sets_the_key(teacher, paste):
    preview = paste(f"{ONE}\n答案：BD")
    assert press(teacher, preview, key="9").answer is None
    draft = press(teacher, preview, key="2")
    assert (draft.answer, causes(draft)) == (2, [])


def test_one_click_says_which_idiom_is_tested(teacher, paste):
    preview = paste(f"1．{JUDGE}\n{SENTENCE_LINES.replace('七本县志', '县志，读得津津有味')}\n答案：A")
    assert 'value="idiom-0-不厌其烦"' in page(teacher, preview)
    draft = press(teacher, preview, fix="idiom-0-不厌其烦")
    assert (draft.content["sentences"][0]["idiom"], causes(draft)) == ("不厌其烦", [])


def test_one_click_removes_the_words_whose_blank_is_lost(teacher, paste):
    preview = paste(LOST_BLANK)
    press(teacher, preview, fix="drop-1-of-2")
    draft = press(teacher, preview, fix="drop-1-of-2")
    assert (draft.content["options"], draft.answer, causes(draft)) == ([pair[0] for pair in PAIRS], 1, [])


def test_an_edit_is_checked_before_it_replaces_the_draft(teacher, paste):
    preview = paste(LOST_BLANK)
    url = reverse("problems:edit_item", args=[preview.items.get().pk])
    fields = teacher.get(url).context["form"].initial
    response = teacher.post(url, fields | {"text": "没有空。"})
    assert "No blank was found" in response.text and "没有空。</textarea>" in response.text
    teacher.post(url, fields | {"text": DOUBLE["text"]})
    draft = draft_in(preview.items.get())
    assert (draft.content, draft.answer, causes(draft)) == (DOUBLE, 1, [])


def test_a_problem_stands_beside_its_source_and_the_place_of_its_key(teacher, paste):
    preview = paste(f"{ONE}\n答案：A")
    assert OPTION_LINE in page(teacher, preview)
    press(teacher, preview, key="1")
    assert "Set by you" in page(teacher, preview)


@pytest.mark.parametrize("form", FORM_NAMES)
def test_another_form_is_offered_in_the_editor_and_changes_nothing_until_it_is_kept(teacher, paste, form):
    preview = paste(f"{ONE}\n答案：A")
    offer = teacher.get(reverse("problems:edit_item", args=[preview.items.get().pk]), {"form": form})
    assert offer.context["form"].initial["kind"] == form
    assert draft_in(preview.items.get()).content == CLOZE


def test_a_cloze_can_become_a_plain_question_with_its_key(teacher, paste):
    preview = paste(f"{ONE}\n答案：C")
    url = reverse("problems:edit_item", args=[preview.items.get().pk])
    teacher.post(url, teacher.get(url, {"form": "plain"}).context["form"].initial)
    draft = draft_in(preview.items.get())
    assert (draft.content, draft.answer) == ({"question": TEXT, "options": CLOZE["options"]}, 2)
    assert OPTION_LINE in draft.source


@pytest.mark.parametrize("form", FORM_NAMES)
@pytest.mark.parametrize(
    "question", ["《背影》的作者是谁？\nA．鲁迅 B．朱自清\n答案：B", "长江全长____千米。"]
)
def test_a_skipped_question_can_be_taken_in_as_any_form_once(teacher, paste, question, form):
    preview = paste(f"1．{question}")
    assert "Take it in" in page(teacher, preview)
    for _tap in range(2):
        shown = teacher.post(
            reverse("problems:take", args=[preview.pk]), {"part": 0, "form": form}, follow=True
        )
    assert "1 idiom problem was found" in shown.text and "Take it in" not in shown.text
    assert teacher.get(reverse("problems:edit_item", args=[preview.items.get().pk])).status_code == 200
    if form == "plain" and "背影" in question:
        save(teacher, preview)
        assert (Problem.objects.get().content["options"], Problem.objects.get().key) == (
            ["鲁迅", "朱自清"],
            1,
        )
    else:
        press(teacher, preview, leave_out="yes")
        assert "Left out" in page(teacher, preview)


def test_the_title_and_the_set_to_save_into_outlast_a_change_of_view(teacher, paste, problem_set):
    preview = paste(f"1．这幅画再添几笔就是____了。\n{OPTION_LINE}")
    moved = save(teacher, preview, title="周测", into=problem_set.pk, show="page=2&doubts")
    assert moved.url.endswith("?doubts=&page=2") and ProblemSet.objects.count() == 1
    text = page(teacher, preview)
    assert 'value="周测"' in text and f'value="{problem_set.pk}" selected' in text


def test_a_repeat_in_the_file_is_left_out_until_it_is_put_back(teacher, paste):
    preview = paste(f"{ONE}\n{ONE.replace('1．', '2．')}")
    assert "same wording as Question 1" in page(teacher, preview) and "Save 1 problem<" in page(
        teacher, preview
    )
    press(teacher, preview, leave_out="no")
    assert "Save 2 problems" in page(teacher, preview)


def test_a_problem_that_the_teacher_already_has_names_its_set(teacher, paste, client_for):
    save(teacher, paste(ONE))
    assert "already in your set “练习”" in page(teacher, paste(ONE))
    other = client_for("other")
    assert "already in" not in other.post(reverse("problems:import"), {"text": ONE}, follow=True).text


def test_the_systems_answer_is_a_hint_and_never_becomes_the_key(teacher, paste):
    preview = paste(ONE)
    assert "The system is answering: 0 of 1" in page(teacher, preview)
    step = teacher.post(
        reverse("problems:hints", args=[preview.pk]), {"shown": preview.items.get().pk}, headers=HTMX
    )
    assert f"the system would choose {'ABCD'[Prediction.objects.get().choice]}" in step.text
    assert "hx-trigger" not in step.text
    save(teacher, preview)
    assert Problem.objects.get().key is None


@pytest.mark.parametrize(("confidence", "objects"), [(0.95, True), (0.5, False)])
def test_the_system_questions_a_key_only_when_it_is_sure(teacher, paste, confidence, objects):
    preview = paste(f"{ONE}\n答案：A")
    teacher.post(reverse("problems:hints", args=[preview.pk]))
    Prediction.objects.update(choice=1, details={"probabilities": [1 - confidence, confidence, 0, 0]})
    assert ("check the key" in page(teacher, preview, "?doubts")) == objects


def test_a_busy_system_is_asked_again(teacher, paste):
    url = reverse("problems:hints", args=[paste(ONE).pk])
    with consultation(None, []), consultation(None, []):
        step = teacher.post(url, headers=HTMX).text
    assert "The system is busy" in step and "load delay:2s" in step


def test_markup_in_a_paper_stays_text(teacher, paste):
    text = page(teacher, paste(f"<i>卷</i>\n1．<script>x</script>{TEXT}\n{OPTION_LINE}\n解析：<img src=x>"))
    assert "&lt;script&gt;x" in text and not any(tag in text for tag in ("<script>x", "<img", "<i>"))
