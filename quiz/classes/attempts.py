"""Sitting an assignment: starting, answering and handing in."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from quiz.accounts.models import User
from quiz.classes.models import Assignment, Attempt, Item, Response
from quiz.classes.notebook import note_response
from quiz.classes.shuffling import new_layout
from quiz.prepared import prepared
from quiz.problems.keys import Choice, is_correct


class Closed(Exception):
    """The assignment or the attempt takes no more answers."""


def start_attempt(assignment: Assignment, pupil: User, now: datetime) -> Attempt:
    """The pupil's one attempt, begun now if need be."""
    if not assignment.is_open(now):
        raise Closed
    items = list(assignment.items.select_related("question"))
    layout = new_layout(items, shuffle=assignment.is_exam and assignment.shuffles)
    details = {"layout": layout, "started_at": now, "is_noted": not assignment.is_exam}
    return assignment.attempts.get_or_create(pupil=pupil, defaults=details)[0]


@transaction.atomic
def save_response(attempt: Attempt, item: Item, choice: Choice, now: datetime) -> None:
    """In an exam the last answer counts. In practice the first does, since feedback follows it."""
    assignment = Assignment.objects.locked(attempt.assignment_id)
    attempt, item = assignment.attempts.get(pk=attempt.pk), assignment.items.get(pk=item.pk)
    if not assignment.is_exam and attempt.responses.filter(item=item).exists():
        return
    if not attempt.is_running(now):
        raise Closed
    correct = is_correct(item.key, choice)
    response = Response(attempt=attempt, item=item, choice=choice, answered_at=now, correct=correct)
    if assignment.is_exam:
        # One statement, because the whole class waits for the lock.
        Response.objects.bulk_create(
            [response],
            update_conflicts=True,
            unique_fields=["attempt", "item"],
            update_fields=["choice", "answered_at", "correct"],
        )
        return
    response.save()
    note_response(response, now)
    if attempt.responses.count() == assignment.question_count:
        assignment.attempts.filter(pk=attempt.pk).update(submitted_at=now)


@transaction.atomic
def hand_in(attempt: Attempt, now: datetime) -> None:
    assignment = Assignment.objects.locked(attempt.assignment_id)
    if assignment.attempts.get(pk=attempt.pk).is_running(now):
        assignment.attempts.filter(pk=attempt.pk).update(submitted_at=now)


def answered_positions(attempt: Attempt) -> list[bool]:
    """For each question in the pupil's order, whether it has an answer."""
    answered = set(attempt.responses.values_list("item__number", flat=True))
    return [number in answered for number, _ in attempt.layout]


def unnoted_attempts(pupil: User) -> list[Attempt]:
    """Few or none: running exams, and results that have yet to reach the notebook."""
    return _unnoted_attempts(pupil.pk)


@prepared
def _unnoted_attempts(pupil_id: int) -> QuerySet[Attempt]:
    return Attempt.objects.filter(pupil=pupil_id, is_noted=False).select_related("assignment")


def running_exam(attempts: list[Attempt], now: datetime) -> Assignment | None:
    return next((a.assignment for a in attempts if a.assignment.is_exam and a.is_running(now)), None)
