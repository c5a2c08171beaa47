"""Setting an assignment, moving its times and releasing its results."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from quiz.classes.limits import MAX_ASSIGNMENTS, MAX_QUESTIONS
from quiz.classes.models import Assignment, Item
from quiz.problems.models import Problem
from quiz.system.predictions import store_questions


def check_assignable(problems: list[Problem]) -> None:
    """Refuse a set unless pupils can be marked on all of it."""
    if not problems:
        raise ValidationError(_("This set has no problems yet."))
    if len(problems) > MAX_QUESTIONS:
        message = _("An assignment has at most %(limit)d questions. Split the set.")
        raise ValidationError(message % {"limit": MAX_QUESTIONS})
    keyless = [
        _("Problem %(number)d has no key: %(text)s") % {"number": number, "text": problem}
        for number, problem in enumerate(problems, 1)
        if not problem.form.key_fits(problem.key)
    ]
    if keyless:
        raise ValidationError(keyless)


def set_assignment(assignment: Assignment, problems: list[Problem]) -> Assignment:
    """Save it with copies of the problems, or return the one that the same form has already made."""
    if assignment.classroom.assignments.count() >= MAX_ASSIGNMENTS:
        raise ValidationError(_("A class has at most %(limit)d assignments.") % {"limit": MAX_ASSIGNMENTS})
    assignment.question_count = len(problems)
    try:
        with transaction.atomic():
            assignment.save()
            questions = store_questions(problem.shape for problem in problems)
            Item.objects.bulk_create(
                Item(
                    assignment=assignment,
                    number=number,
                    question=question,
                    key=problem.key,
                    first_key=problem.key,
                    explanation=problem.explanation,
                    explanation_en=problem.explanation_en,
                    reasons=problem.reasons,
                )
                for number, (problem, question) in enumerate(zip(problems, questions, strict=True), 1)
            )
    except IntegrityError as error:
        made = assignment.classroom.assignments.filter(form_token=assignment.form_token).first()
        if made is None:
            raise ValidationError(_("This form has been used. Open it again.")) from error
        return made
    return assignment


@transaction.atomic
def change_assignment(assignment: Assignment, changes: Mapping[str, Any], now: datetime) -> None:
    """Attempts that were not handed in follow the new times."""
    current = Assignment.objects.locked(assignment.pk)
    if current.is_exam and not current.is_sealed(now) and changes.keys() != {"title"}:
        raise ValidationError(_("The results are released, so the exam’s times can no longer change."))
    Assignment.objects.filter(pk=assignment.pk).update(**changes)


def release_results(assignment: Assignment, now: datetime) -> None:
    """Show the pupils the key. That ends the exam for everyone, and cannot be undone."""
    Assignment.objects.sealed(now).filter(pk=assignment.pk).update(released_at=now)
