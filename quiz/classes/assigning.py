"""Setting an assignment, moving its times and releasing its results."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from quiz.classes.allowances import hold_results, keep_finished, reopen, timed_out
from quiz.classes.limits import MAX_ASSIGNMENTS, MAX_QUESTIONS
from quiz.classes.models import Assignment, Item
from quiz.classes.notebook import note_results
from quiz.classes.regrading import typed_blanks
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
    assignment.full_marks = sum(typed_blanks(problem.key) or 1 for problem in problems)
    try:
        with transaction.atomic():
            assignment.save()
            questions = store_questions(problem.shape for problem in problems)
            Item.objects.bulk_create(
                Item.of(
                    problem,
                    question,
                    number,
                    assignment=assignment,
                    first_key=problem.key,
                    blanks=typed_blanks(problem.key),
                )
                for number, (problem, question) in enumerate(zip(problems, questions, strict=True), 1)
            )
    except IntegrityError as error:
        made = assignment.classroom.assignments.filter(form_token=assignment.form_token).first()
        if made is None:
            raise ValidationError(_("This form has been used. Open it again.")) from error
        return made
    return assignment


def change_assignment(
    assignment: Assignment, changes: Mapping[str, Any], now: datetime, reopens: bool = False
) -> None:
    """Running attempts follow the new times, and with `reopens` so do those that ran out of time."""
    with transaction.atomic():
        current = Assignment.objects.locked(assignment.pk)
        was_sealed = current.is_sealed(now)
        if current.is_exam and not was_sealed and changes.keys() != {"title"}:
            raise ValidationError(_("The results are released, so the exam’s times can no longer change."))
        keep_finished(current, now)
        Assignment.objects.filter(pk=assignment.pk).update(**changes)
        current.refresh_from_db()
        if was_sealed:
            hold_results(current)
        for attempt in timed_out(current, now) if reopens else ():
            reopen(attempt, now)
    note_results(current, now)


def release_results(assignment: Assignment, now: datetime) -> None:
    """Show the pupils the key. That ends the exam for everyone, and cannot be undone."""
    with transaction.atomic():
        current = Assignment.objects.locked(assignment.pk)
        if current.is_sealed(now):
            keep_finished(current, now)
            current.allowances.update(deadline=None, may_start_again=False)
            current.released_at = now
            current.save(update_fields=["released_at"])
    note_results(current, now)
