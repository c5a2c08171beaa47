"""How often things may happen. A whole school shares one address, so these stop only scripts."""

from dataclasses import dataclass

from django.core.cache import cache
from django.utils.translation import gettext as _

WINDOW_SECONDS = 600


class TooFast(Exception):
    pass


@dataclass(frozen=True)
class Rate:
    name: str
    # In ten minutes, counted by each server process for itself.
    limit: int

    def count(self, who: object) -> None:
        """Count one more by this address or user. Raises `TooFast` past the limit."""
        key = f"{self.name}:{who}"
        try:
            used = cache.incr(key)
        except ValueError:
            cache.set(key, used := 1, WINDOW_SECONDS)
        if used > self.limit:
            raise TooFast(_("Too many requests of this kind. Try again in ten minutes."))


GUESTS_PER_ADDRESS = Rate("guests", 2000)
REGISTRATIONS_PER_ADDRESS = Rate("registrations", 2000)
LOGINS_PER_ADDRESS = Rate("logins", 3000)
PASSWORD_CHECKS_PER_USER = Rate("password-checks", 20)
ROUNDS_PER_USER = Rate("rounds", 300)
