from django.db import transaction
from django.dispatch import Signal

from quiz.accounts.models import User

# Sent with `guest` and `user`: each app moves what it holds for the guest to the user.
guest_merging = Signal()


@transaction.atomic
def merge_guest(guest: User, user: User) -> None:
    # The guest's own requests wait on this row, so none stores an answer between the move and the deletion.
    if not User.objects.select_for_update().filter(pk=guest.pk, is_guest=True).first():
        return
    guest_merging.send(User, guest=guest, user=user)
    guest.delete()
