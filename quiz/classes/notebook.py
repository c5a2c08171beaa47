"""Carrying class answers into the pupil's mistake notebook, which would give away an unreleased key."""

from datetime import datetime

from django.db import transaction

from quiz.accounts.models import User
from quiz.classes.misses import left_out
from quiz.classes.models import Assignment, Attempt, Item, Response
from quiz.practice.review import remember, retract
from quiz.problems.keys import NO_CHOICE


def note_results(assignment: Assignment, now: datetime) -> None:
    """Bring every pupil's notebook up to date, each in a transaction of its own so that nobody waits long."""
    if assignment.is_sealed(now):
        return
    for attempt in assignment.attempts.filter(is_noted=False).order_by("pk").defer("layout"):
        note_attempt(attempt, now)


@transaction.atomic
def note_attempt(attempt: Attempt, now: datetime) -> None:
    try:
        current = Assignment.objects.locked(attempt.assignment_id).attempts.get(pk=attempt.pk)
    except (Assignment.DoesNotExist, Attempt.DoesNotExist):
        return
    if current.is_noted or current.is_sealed(now):
        return
    items = {item.pk: item for item in current.assignment.items.select_related("question")}
    responses = list(current.responses.all())
    for response in responses:
        response.item = items[response.item_id]
        if response.noted_key != response.item.key:
            note_response(response, now)
    gaps = left_out(current, items.values(), responses, now)
    _note_gaps(current, list(items.values()), gaps, now)
    current.is_noted = True
    current.save(update_fields=["is_noted", "noted_gaps"])


def note_response(response: Response, now: datetime) -> None:
    """Call it inside a transaction. What was noted under a key that has since been corrected is undone."""
    pupil, shape = _locked_pupil(response.attempt), response.item.question.shape
    if response.noted_key is not None:
        retract(pupil, shape, response.noted_key, response.choice)
    remember(pupil, shape, response.item.key, response.choice, now)
    response.noted_key = response.item.key
    response.save(update_fields=["noted_key"])


def take_back(attempt: Attempt, now: datetime) -> None:
    """Undo `note_attempt` for an exam whose answers may change again. Call it under the assignment's lock."""
    pupil = _locked_pupil(attempt)
    for response in attempt.responses.filter(noted_key__isnull=False).select_related("item__question"):
        retract(pupil, response.item.question.shape, response.noted_key, response.choice)
        response.noted_key = None
        response.save(update_fields=["noted_key"])
    _note_gaps(attempt, list(attempt.assignment.items.select_related("question")), [], now)
    attempt.is_noted = False
    attempt.save(update_fields=["is_noted", "noted_gaps"])


def _note_gaps(attempt: Attempt, items: list[Item], gaps: list[Item], now: datetime) -> None:
    """Make the notebook hold a miss for each of `gaps`, and for no other item that has no answer."""
    pupil, wanted = _locked_pupil(attempt), {str(item.number): item.key for item in gaps}
    for item in items:
        noted, key = attempt.noted_gaps.get(str(item.number)), wanted.get(str(item.number))
        if noted not in (None, key):
            retract(pupil, item.question.shape, noted, NO_CHOICE)
        if key not in (None, noted):
            remember(pupil, item.question.shape, item.key, NO_CHOICE, now)
    attempt.noted_gaps = wanted


def _locked_pupil(attempt: Attempt) -> User:
    return User.objects.select_for_update(no_key=True).get(pk=attempt.pupil_id)
