from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    """A learner or teacher. A guest is a user without a password, so registering keeps their history."""

    is_guest = models.BooleanField(_("guest"), default=False)
    is_teacher = models.BooleanField(
        _("approved teacher"), default=False, help_text=_("Matters only where teaching is restricted.")
    )
    show_pinyin = models.BooleanField(_("Show pinyin"), default=True)
    traditional = models.BooleanField(_("Use traditional characters"), default=False)

    @property
    def may_teach(self) -> bool:
        return not self.is_guest and (settings.ANYONE_MAY_TEACH or self.is_teacher or self.is_superuser)


@receiver(pre_delete, sender=User)
def delete_failed_logins(instance: User, **kwargs: Any) -> None:
    """django-axes keeps names and addresses without a foreign key, so no cascade reaches them."""
    if not instance.is_guest:
        AccessAttempt.objects.filter(username__iexact=instance.username).delete()


class Receipt(models.Model):
    """The encrypted reply to a form."""

    fingerprint = models.CharField(primary_key=True, max_length=32)
    reply = models.TextField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.fingerprint


class RateCount(models.Model):
    """How often an address or a user has done one kind of thing."""

    key = models.CharField(primary_key=True, max_length=200)
    used = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
