"""A class with an open exam. Its people are made up and live only in a benchmark's database."""

import uuid
from datetime import timedelta

from django.utils import timezone

from quiz.accounts.models import User
from quiz.classes.assigning import set_assignment
from quiz.classes.logins import Slip, issue_logins
from quiz.classes.models import Assignment, Mode
from quiz.problems.models import Kind, Problem
from quiz.sets.changes import copy_of, create_set

QUESTIONS = 20


def class_with_exam(size: int) -> tuple[Assignment, list[Slip]]:
    teacher = User.objects.create_user(f"teacher-{uuid.uuid4().hex}")
    classroom = teacher.classrooms.create(name="高一（1）班")
    slips = issue_logins(classroom, [f"学生{number}" for number in range(size)], uuid.uuid4())
    problems = [copy_of(p) for p in Problem.objects.bank().filter(kind=Kind.CLOZE, level=4)[:QUESTIONS]]
    exam = Assignment(
        classroom=classroom,
        problem_set=create_set(teacher, "期中", problems),
        title="期中",
        mode=Mode.EXAM,
        time_zone="UTC",
        opens_at=timezone.now(),
        deadline=timezone.now() + timedelta(hours=1),
        form_token=uuid.uuid4(),
    )
    return set_assignment(exam, problems), slips
