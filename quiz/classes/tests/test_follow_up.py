import uuid

from quiz.classes.models import Assignment
from quiz.idioms.models import Idiom, Level
from quiz.problems.models import Problem

from .papers import CLOZE, RIGHT, sit, url

OTHER = "文章已经写完了，他又加上一段空话，实在是____。"
OPTIONS = ["画蛇添足", "画龙点睛"]


def follow_up(teacher, assignment, token=None):
    return teacher.post(url("follow_up", assignment), {"form_token": token or uuid.uuid4()}, follow=True).text


def test_one_click_sets_the_missed_idioms_in_other_sentences(teacher, exam, pupil, enrol):
    for text in (CLOZE, OTHER):
        Problem.objects.create(content={"text": text, "options": OPTIONS}, key=0)
    Idiom.objects.filter(text="持之以恒").delete()
    Idiom.objects.update(level=Level.INTERMEDIATE)
    Idiom.objects.filter(text="半途而废").update(modern_example="既然已经学了两年书法，就不要半途而废。")
    sit(pupil, exam, RIGHT | {1: 0, 3: "浅尝辄止"})
    sit(enrol("王芳"), exam, RIGHT | {3: "三心二意", 4: 0})
    assert "Release the results first" in follow_up(teacher, exam)
    assert url("follow_up", exam) in teacher.post(url("release", exam), follow=True).text
    token = uuid.uuid4()
    assert "No other sentence was found for: 持之以恒" in follow_up(teacher, exam, token)
    assert "is open to the class" in follow_up(teacher, exam, token)
    [result] = pupil.get(url("home")).context["to_do"]
    asked = [
        (i.question.shape.text, *i.question.form.tested_idioms(i.key)) for i in result.assignment.items.all()
    ]
    assert asked == [("既然已经学了两年书法，就不要____。", "半途而废"), (OTHER, "画蛇添足")]
    follow_up(teacher, exam)
    assert [item.question.form.kind for item in Assignment.objects.latest("pk").items.all()] == ["plain"] * 2
    assert "No other sentence" in follow_up(teacher, exam) and Assignment.objects.count() == 3


def test_without_a_miss_there_is_no_follow_up(teacher, practice, pupil):
    sit(pupil, practice, RIGHT)
    page = follow_up(teacher, practice)
    assert "missed no idiom" in page and url("follow_up", practice) not in page


def test_a_follow_up_keeps_clear_of_the_teachers_exam_in_another_class(
    teacher, practice, pupil, assign, problem_set
):
    content = {"text": OTHER, "options": OPTIONS}
    Problem.objects.create(content=content, key=0)
    problem_set.problems.create(position=5, content=content, key=0)
    exam = assign(classroom=teacher.user.classrooms.create(name="二班").pk)
    sit(pupil, practice, RIGHT | {1: 0})
    assert "No other sentence" in follow_up(teacher, practice) and Assignment.objects.count() == 2
    teacher.post(url("release", exam))
    assert "is open to the class" in follow_up(teacher, practice)
