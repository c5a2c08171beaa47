"""Sitting an assignment: starting, answering and handing in."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from quiz.accounts.models import User
from quiz.classes.allowances import allowance_of, keep_finished
from quiz.classes.models import Assignment, Attempt, Item, Response
from quiz.classes.notebook import note_attempt, note_response
from quiz.classes.shuffling import new_layout
from quiz.prepared import prepared
from quiz.problems.keys import Choice


class Closed(Exception):
    """The assignment or the attempt takes no more answers."""


def start_attempt(assignment: Assignment, pupil: User, now: datetime) -> Attempt:
    """The pupil's attempt, begun now if they have none or were granted another."""
    # Before the lock, for which the whole class waits.
    items = list(assignment.items.select_related("question"))
    layout = new_layout(items, shuffle=assignment.is_exam and assignment.shuffles)
    with transaction.atomic():
        assignment = Assignment.objects.locked(assignment.pk)
        allowance = allowance_of(assignment, pupil.pk)
        if not assignment.is_open(now, allowance):
            raise Closed
        if allowance and allowance.may_start_again:
            keep_finished(assignment, now)
            assignment.attempts.filter(pupil=pupil).update(is_replaced=True, is_noted=False)
            assignment.allowances.filter(pupil=pupil).update(may_start_again=False)
        return assignment.attempts.counted().filter(pupil=pupil).first() or assignment.attempts.create(
            pupil=pupil, allowance=allowance, layout=layout, started_at=now, is_noted=not assignment.is_exam
        )


@transaction.atomic
def save_response(attempt: Attempt, item: Item, choice: Choice, now: datetime) -> None:
    """In an exam the last answer counts. In practice the first does, since feedback follows it."""
    assignment = Assignment.objects.locked(attempt.assignment_id)
    attempt, item = (
        assignment.attempts.get(pk=attempt.pk),
        assignment.items.select_related("question").get(pk=item.pk),
    )
    if not assignment.is_exam and attempt.responses.filter(item=item).exists():
        return
    if not attempt.is_running(now):
        raise Closed
    response = Response(attempt=attempt, item=item, choice=choice, answered_at=now)
    response.correct, response.blanks_correct = item.mark(choice)
    if assignment.is_exam:
        # One statement, because the whole class waits for the lock.
        Response.objects.bulk_create(
            [response],
            update_conflicts=True,
            unique_fields=["attempt", "item"],
            update_fields=["choice", "answered_at", "correct", "blanks_correct"],
        )
        return
    response.save()
    note_response(response, now)
    if attempt.responses.count() == assignment.question_count:
        assignment.attempts.filter(pk=attempt.pk).update(submitted_at=now)


@transaction.atomic
def withdraw_response(attempt: Attempt, item: Item, now: datetime) -> None:
    """The pupil has rubbed out what they had typed in an exam."""
    if not Assignment.objects.locked(attempt.assignment_id).attempts.get(pk=attempt.pk).is_running(now):
        raise Closed
    attempt.responses.filter(item=item).delete()


@transaction.atomic
def hand_in(attempt: Attempt, now: datetime) -> None:
    assignment = Assignment.objects.locked(attempt.assignment_id)
    if assignment.attempts.get(pk=attempt.pk).is_running(now):
        assignment.attempts.filter(pk=attempt.pk).update(submitted_at=now)
    if not assignment.is_sealed(now):
        note_attempt(attempt, now)


def answered_positions(attempt: Attempt) -> list[bool]:
    """For each question in the pupil's order, whether it has an answer."""
    answered = set(attempt.responses.values_list("item__number", flat=True))
    return [number in answered for number, _ in attempt.layout]


def unnoted_attempts(pupil: User) -> list[Attempt]:
    """Few or none: running exams, and results that have yet to reach the notebook."""
    return _unnoted_attempts(pupil.pk)


@prepared
def _unnoted_attempts(pupil_id: int) -> QuerySet[Attempt]:
    return Attempt.objects.filter(pupil=pupil_id, is_noted=False).select_related("assignment", "allowance")


def running_exam(attempts: list[Attempt], now: datetime) -> Assignment | None:
    return next((a.assignment for a in attempts if a.assignment.is_exam and a.is_running(now)), None)
