"""What the site holds about a user's classes, for the download of their data."""

from datetime import datetime
from typing import Any

from django.db.models import F
from django.dispatch import receiver
from django.utils import timezone

from quiz.accounts.export import exporting
from quiz.accounts.models import User
from quiz.classes.attempts import running_exam, unnoted_attempts
from quiz.classes.models import Assignment, Response


@receiver(exporting)
def export_classes(user: User, **kwargs: Any) -> dict[str, Any]:
    return {
        "classes": list(user.memberships.values("name", class_name=F("classroom__name"))),
        "former_classes": list(user.former_memberships.values("name", class_name=F("classroom__name"))),
        "allowances": list(
            user.allowances.values(
                "extra_minutes", "deadline", "may_start_again", title=F("assignment__title")
            )
        ),
        "class_answers": pupil_results(user, timezone.now()),
    }


def pupil_results(user: User, now: datetime) -> list[dict[str, Any]]:
    """The user's own class answers as plain JSON data. An unreleased exam gives only what they chose."""
    responses = Response.objects.filter(attempt__pupil=user).order_by("attempt", "item__number")
    related = ["attempt__assignment__classroom", "item__question", "item__prediction"]
    sitting = running_exam(unnoted_attempts(user), now)
    return [_record(response, sitting, now) for response in responses.select_related(*related)]


def _record(response: Response, sitting: Assignment | None, now: datetime) -> dict[str, Any]:
    assignment, item = response.attempt.assignment, response.item
    record = {
        "class": assignment.classroom.name,
        "assignment": assignment.title,
        "mode": assignment.mode,
        "answered_at": response.answered_at.isoformat(),
        "choice": response.choice,
    }
    if assignment.is_sealed(now) or assignment == sitting:
        return record
    return record | {
        "question": item.question.content,
        "key": item.key,
        "correct": response.correct,
        "marks": response.points,
        "out_of": item.worth,
        "system_choice": item.prediction.choice if item.prediction else None,
        "model_version": item.prediction.model_version if item.prediction else None,
    }
