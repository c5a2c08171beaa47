"""Deleting an assignment or a class, while its pupils may be answering."""

from typing import Any

from django.db import transaction
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone

from quiz.classes.models import Assignment, Classroom
from quiz.classes.notebook import note_results


def delete_assignment(assignment: Assignment) -> None:
    # Not left to the receiver, whose one long transaction would keep everyone waiting.
    note_results(assignment, timezone.now())
    with transaction.atomic():
        # Under its lock, or an answer that came meanwhile would break the deletion.
        Assignment.objects.locked(assignment.pk).delete()


def delete_class(classroom: Classroom) -> None:
    for assignment in classroom.assignments.all():
        note_results(assignment, timezone.now())
    with transaction.atomic():
        list(classroom.assignments.select_for_update(no_key=True).order_by("pk"))
        classroom.delete()


@receiver(pre_delete, sender=Assignment)
def keep_notebooks(instance: Assignment, **kwargs: Any) -> None:
    """A receiver, because assignments also go in the admin and with their teacher's account."""
    note_results(instance, timezone.now())
