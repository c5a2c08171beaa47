from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from quiz.accounts.export import personal_data
from quiz.accounts.models import User

# Sent with `guest` and `user`: each app moves what it holds for the guest to the user.
guest_merging = Signal()


@dataclass(frozen=True)
class History:
    """Enough of what a guest did for someone to tell whether it was they."""

    answers: int
    idioms: int
    last_time: datetime

    @property
    def is_fresh(self) -> bool:
        return timezone.now() - self.last_time < timedelta(minutes=1)


def history_of(guest: User) -> History | None:
    """None if the guest has nothing that would move to an account."""
    data = personal_data(guest)
    if not any(isinstance(part, list) and part for part in data.values()):
        return None
    times = [answer["answered_at"] for answer in data["answers"]]
    times += [vote["cast_at"] for vote in data["game_votes"]]
    return History(len(times), len(data["idioms"]), max(times, default=guest.date_joined))


@transaction.atomic
def merge_guest(guest: User, user: User) -> None:
    if _hold(guest):
        guest_merging.send(User, guest=guest, user=user)
        guest.delete()


@transaction.atomic
def delete_if_without_history(guest: User) -> bool:
    """Returns whether the guest is gone."""
    if not _hold(guest):
        return True
    if history_of(guest):
        return False
    guest.delete()
    return True


def _hold(guest: User) -> bool:
    """Make the guest's other requests wait, so that none stores an answer that is then deleted."""
    return User.objects.select_for_update().filter(pk=guest.pk, is_guest=True).first() is not None
