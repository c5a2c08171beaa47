"""More time or another attempt for one pupil. A finished attempt runs again only if it is reopened here."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from quiz.classes.models import Allowance, Assignment, Attempt
from quiz.classes.notebook import note_results, take_back


def allowance_of(assignment: Assignment, pupil_id: int) -> Allowance | None:
    return assignment.allowances.filter(pupil=pupil_id).first()


def grant(allowance: Allowance, now: datetime, reopens: bool = False) -> None:
    """Put it in the place of whatever the pupil was granted before."""
    with transaction.atomic():
        assignment = Assignment.objects.locked(allowance.assignment_id)
        was_sealed = assignment.is_sealed(now)
        keep_finished(assignment, now)
        earlier = allowance_of(assignment, allowance.pupil_id)
        allowance.pk = earlier.pk if earlier else None
        attempts = assignment.attempts.counted().filter(pupil=allowance.pupil_id)
        finished = next((attempt for attempt in attempts if not attempt.is_running(now)), None)
        allowance.may_start_again &= finished is not None
        allowance.save()
        attempts.update(allowance=allowance)
        if (reopens or allowance.may_start_again) and not assignment.is_open(now, allowance):
            raise ValidationError(_("It has ended for this pupil. Give them a later deadline too."))
        if reopens and finished and not reopen(attempts.get(), now):
            raise ValidationError(_("The pupil has used up the time limit. Give them extra minutes too."))
        if was_sealed:
            hold_results(assignment)
    note_results(assignment, now)


def keep_finished(assignment: Assignment, now: datetime) -> None:
    """Call it under the assignment's lock, before any of its times change."""
    attempts = timed_out(assignment, now)
    for attempt in attempts:
        attempt.timed_out_at = attempt.ends_at
    Attempt.objects.bulk_update(attempts, ["timed_out_at"])


def timed_out(assignment: Assignment, now: datetime) -> list[Attempt]:
    attempts = assignment.attempts.counted().filter(submitted_at=None).select_related("allowance")
    return [attempt for attempt in attempts if not attempt.is_running(now)]


def may_reopen(attempt: Attempt) -> bool:
    """Practice that has been answered to the end has nothing left to change."""
    return attempt.assignment.is_exam or attempt.submitted_at is None


def reopen(attempt: Attempt, now: datetime) -> bool:
    """Let its clock run on from where it stopped, if time is left. Call it under the assignment's lock."""
    attempt.paused_for += now - (attempt.submitted_at or attempt.ends_at or now)
    attempt.submitted_at = attempt.timed_out_at = None
    if not attempt.is_running(now) or (attempt.allowance and attempt.allowance.may_start_again):
        return False
    attempt.save(update_fields=["paused_for", "submitted_at", "timed_out_at"])
    if attempt.assignment.is_exam:
        take_back(attempt, now)
    return True


def hold_results(assignment: Assignment) -> None:
    """Classmates get no key while a pupil may still sit. Not for an exam that has been released."""
    closings = filter(None, map(assignment.closes_at, assignment.allowances.all()))
    assignment.held_until = max(closings, default=None)
    assignment.save(update_fields=["held_until"])
