from django.db import transaction
from django.dispatch import Signal

from quiz.accounts.models import User

# Sent with `guest` and `user`: each app moves what it holds for the guest to the user.
guest_merging = Signal()


@transaction.atomic
def merge_guest(guest: User, user: User) -> None:
    guest_merging.send(User, guest=guest, user=user)
    guest.delete()
