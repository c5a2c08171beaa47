"""Deleting an assignment or a class, while its pupils may be answering."""

from typing import Any

from django.db import transaction
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone

from quiz.classes.models import Assignment, Classroom
from quiz.classes.notebook import note_results


@transaction.atomic
def delete_assignment(assignment: Assignment) -> None:
    """Under its lock, or an answer that came meanwhile would break the deletion."""
    Assignment.objects.locked(assignment.pk).delete()


@transaction.atomic
def delete_class(classroom: Classroom) -> None:
    for assignment in classroom.assignments.order_by("pk"):
        delete_assignment(assignment)
    classroom.delete()


@receiver(pre_delete, sender=Assignment)
def keep_notebooks(instance: Assignment, **kwargs: Any) -> None:
    """A receiver, because assignments also go in the admin and with their teacher's account."""
    note_results(instance, timezone.now())
