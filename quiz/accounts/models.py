from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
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
