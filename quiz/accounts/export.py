from typing import Any

from django.dispatch import Signal

from quiz.accounts.models import User

# Sent with `user`: each app returns a dict of what it holds about them.
exporting = Signal()


def personal_data(user: User) -> dict[str, Any]:
    data: dict[str, Any] = {"username": user.username, "joined": user.date_joined}
    for _, part in exporting.send(User, user=user):
        data.update(part)  # type: ignore[arg-type]
    return data
