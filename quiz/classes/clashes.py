"""Homework shows its keys at once, so it gives away an exam that has the same questions."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from django.db.models import Q, QuerySet

from quiz.classes.models import Allowance, Assignment, Item, Mode
from quiz.classes.overlap import bare_texts
from quiz.problems.forms import Form
from quiz.problems.models import Question

# An assignment, and how many of its questions are shared.
Clash = tuple[Assignment, int]


def clashing_homework(teacher_id: int, forms: Iterable[Form], now: datetime) -> list[Clash]:
    """In any of the teacher's classes, since pupils talk."""
    return _sharing(_open_homework(teacher_id, now), forms)


def clashing_exams(teacher_id: int, forms: Iterable[Form], now: datetime) -> list[Clash]:
    return _sharing(_sealed_exams(teacher_id, now), forms)


def sealed_texts(teacher_id: int, now: datetime) -> set[str]:
    """The `bare_texts` of the teacher's unreleased exams, which nothing drawn for a class may repeat."""
    return assigned_texts(_sealed_exams(teacher_id, now))


def assigned_texts(assignments: QuerySet[Assignment]) -> set[str]:
    items = Item.objects.filter(assignment__in=assignments)
    questions = Question.objects.filter(pk__in=items.values("question"))
    return {text for question in questions for text in bare_texts(question.form)}


def clashes_of(assignment: Assignment, items: Iterable[Item], now: datetime) -> list[Clash]:
    teacher_id, forms = assignment.classroom.teacher_id, (item.question.form for item in items)
    if assignment.is_sealed(now):
        return clashing_homework(teacher_id, forms, now)
    is_open_homework = _open_homework(teacher_id, now).filter(pk=assignment.pk).exists()
    return clashing_exams(teacher_id, forms, now) if is_open_homework else []


def _open_homework(teacher_id: int, now: datetime) -> QuerySet[Assignment]:
    """Also what is open to one pupil alone."""
    extended = Allowance.objects.filter(deadline__gt=now).values("assignment")
    homework = Assignment.objects.filter(classroom__teacher=teacher_id, mode=Mode.PRACTICE)
    return homework.filter(Q(deadline=None) | Q(deadline__gt=now) | Q(pk__in=extended))


def _sealed_exams(teacher_id: int, now: datetime) -> QuerySet[Assignment]:
    return Assignment.objects.sealed(now).filter(classroom__teacher=teacher_id)


def _sharing(assignments: QuerySet[Assignment], forms: Iterable[Form]) -> list[Clash]:
    texts = {text for form in forms for text in bare_texts(form)}
    items = Item.objects.filter(assignment__in=assignments).select_related("question")
    counts = Counter(
        item.assignment_id
        for item in items.only("assignment", "question__content")
        if not texts.isdisjoint(bare_texts(item.question.form))
    )
    found = assignments.filter(pk__in=counts).select_related("classroom").order_by("-pk")
    return [(assignment, counts[assignment.pk]) for assignment in found]
