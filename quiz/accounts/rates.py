"""How often things may happen. A whole school shares one address, so these stop only scripts."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from quiz.accounts.models import RateCount

WINDOW_SECONDS = 600


class TooFast(Exception):
    pass


@dataclass(frozen=True)
class Rate:
    name: str
    # In ten minutes, over all processes and servers.
    limit: int

    def count(self, who: object) -> None:
        """Count one more by this address or user. Raises `TooFast` past the limit."""
        key, now = f"{self.name}:{who}", timezone.now()
        fresh = RateCount(key, expires_at=now + timedelta(seconds=WINDOW_SECONDS))
        with transaction.atomic():
            RateCount.objects.filter(expires_at__lte=now).delete()
            RateCount.objects.bulk_create([fresh], ignore_conflicts=True)
            is_within_limit = RateCount.objects.filter(key=key, used__lt=self.limit).update(
                used=F("used") + 1
            )
        if not is_within_limit:
            raise TooFast(_("Too many requests of this kind. Try again in ten minutes."))


GUESTS_PER_ADDRESS = Rate("guests", 2000)
REGISTRATIONS_PER_ADDRESS = Rate("registrations", 2000)
LOGINS_PER_ADDRESS = Rate("logins", 3000)
PASSWORD_CHECKS_PER_USER = Rate("password-checks", 20)
DECKS_PER_ADDRESS = Rate("decks", 200)
ROUNDS_PER_USER = Rate("rounds", 300)
