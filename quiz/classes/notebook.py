"""Carrying class answers into the pupil's mistake notebook, which would give away an unreleased key."""

from datetime import datetime

from django.db import transaction

from quiz.accounts.models import User
from quiz.classes.models import Assignment, Attempt, Response
from quiz.practice.review import remember, retract


@transaction.atomic
def note_attempt(attempt: Attempt, now: datetime) -> None:
    assignment = Assignment.objects.locked(attempt.assignment_id)
    if assignment.is_sealed(now):
        return
    for response in attempt.responses.select_related("item__question"):
        if response.noted_key != response.item.key:
            note_response(response, now)
    assignment.attempts.filter(pk=attempt.pk).update(is_noted=True)


def note_response(response: Response, now: datetime) -> None:
    """Call it inside a transaction. What was noted under a key that has since been corrected is undone."""
    pupil = User.objects.select_for_update(no_key=True).get(pk=response.attempt.pupil_id)
    shape = response.item.question.shape
    if response.noted_key is not None:
        retract(pupil, shape, response.noted_key, response.choice)
    remember(pupil, shape, response.item.key, response.choice, now)
    response.noted_key = response.item.key
    response.save(update_fields=["noted_key"])
