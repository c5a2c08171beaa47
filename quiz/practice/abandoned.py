"""Guests who have not come back."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.expressions import Combinable

from quiz.accounts.models import User
from quiz.practice.models import Answer, Round


def abandoned_guests(since: datetime, *conditions: Combinable) -> QuerySet[User]:
    """`conditions` are those of the apps that this one must not import."""
    return User.objects.filter(
        *conditions,
        ~Exists(Round.objects.filter(learner=OuterRef("pk"), started_at__gte=since)),
        ~Exists(Answer.objects.filter(learner=OuterRef("pk"), answered_at__gte=since)),
        is_guest=True,
        date_joined__lt=since,
    )


def delete_abandoned_guests(since: datetime, *conditions: Combinable) -> int:
    """One a transaction, so that learners' answers are stored in between."""
    deleted = 0
    for pk in list(abandoned_guests(since, *conditions).values_list("pk", flat=True)):
        with transaction.atomic():
            # Asked again, in case the guest has just come back.
            if guest := abandoned_guests(since, *conditions).select_for_update().filter(pk=pk).first():
                guest.delete()
                deleted += 1
    return deleted
