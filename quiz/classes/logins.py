"""Accounts that a teacher makes for pupils.

No password is stored. Each follows from a random token, which only the address of the page of slips holds,
so that page can be loaded again.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID, uuid4, uuid5

from axes.models import AccessAttempt
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.crypto import salted_hmac

from quiz.accounts.models import User
from quiz.classes.members import add_members, check_room, returning_pupils
from quiz.classes.models import Classroom, IssuedLogin, Member
from quiz.classes.usernames import DIGITS, free_usernames

# No look-alikes, and no vowels to spell a word with.
LETTERS = "fghkmprtvwxyz"
SLIPS_SHOWN_FOR = timedelta(days=1)


class AlreadyIssued(Exception):
    """The form was sent twice."""


@dataclass(frozen=True)
class Slip:
    name: str
    username: str
    password: str


def enrol_roster(
    classroom: Classroom, names: Sequence[str], namesakes: Collection[str], form_token: UUID
) -> list[Member]:
    """Removed pupils come back, and are returned. The rest, with their `namesakes`, get new accounts."""
    back = {
        i: former for i, former in returning_pupils(classroom, names).items() if names[i] not in namesakes
    }
    new = [name for index, name in enumerate(names) if index not in back]
    if IssuedLogin.objects.filter(form_token=_digest(form_token)).exists():
        raise AlreadyIssued
    check_room(classroom.members.count() + len(names))
    issue_logins(classroom, new, form_token)
    return add_members(classroom, [(former.pupil, former.name) for former in back.values()])


def issue_logins(classroom: Classroom, names: Sequence[str], form_token: UUID) -> list[Slip]:
    while True:
        # Hashed before the transaction, which would keep every learner waiting.
        users = [
            User(username=u, password=make_password(_password(form_token, u))) for u in free_usernames(names)
        ]
        try:
            return [_slip(member, form_token) for member in _enrol(classroom, users, names, form_token)]
        except IntegrityError as error:
            if IssuedLogin.objects.filter(form_token=_digest(form_token)).exists():
                raise AlreadyIssued from error
            # Try again only if someone has just taken one of the usernames.
            if not User.objects.filter(username__in=[user.username for user in users]).exists():
                raise


def slips_of(classroom: Classroom, token: UUID, now: datetime) -> list[Slip]:
    """Those made lately with this token, without any whose password has changed since."""
    members = resettable_members(classroom).filter(
        pupil__issued_login__slip_made_at__gt=now - SLIPS_SHOWN_FOR
    )
    return [_slip(m, token) for m in members if m.pupil.issued_login.slip_seal == _seal(token, m.pupil)]


def resettable_members(classroom: Classroom) -> QuerySet[Member]:
    """The accounts that the class's teacher made, unless the operator has since given them any powers."""
    return classroom.members.filter(
        pupil__issued_login__teacher=classroom.teacher_id,
        pupil__is_staff=False,
        pupil__is_superuser=False,
        pupil__is_teacher=False,
    ).select_related("pupil__issued_login")


def reset_passwords(members: Sequence[Member], token: UUID | None = None) -> list[Slip]:
    """A new password ends the pupil's sessions, and lifts a lock-out for wrong passwords."""
    token, pupils = token or uuid4(), [member.pupil for member in members]
    for pupil in pupils:
        pupil.password = make_password(_password(token, pupil.username))
    with transaction.atomic():
        User.objects.bulk_update(pupils, ["password"])
        for pupil in pupils:
            IssuedLogin.objects.filter(pupil=pupil).update(
                slip_seal=_seal(token, pupil), slip_made_at=timezone.now()
            )
        AccessAttempt.objects.filter(username__in=[pupil.username.lower() for pupil in pupils]).delete()
    return [_slip(member, token) for member in members]


@receiver(pre_delete, sender=Classroom)
def delete_unused_logins(instance: Classroom, **kwargs: Any) -> None:
    """An account that was never used goes with its class. Any other belongs to its pupil."""
    User.objects.filter(memberships__classroom=instance, issued_login__isnull=False, last_login=None).delete()


@transaction.atomic
def _enrol(classroom: Classroom, users: list[User], names: Sequence[str], form_token: UUID) -> list[Member]:
    User.objects.bulk_create(users)
    IssuedLogin.objects.bulk_create(
        IssuedLogin(
            pupil=user,
            teacher_id=classroom.teacher_id,
            form_token=_digest(form_token),
            position=position,
            slip_seal=_seal(form_token, user),
            slip_made_at=timezone.now(),
        )
        for position, user in enumerate(users)
    )
    return add_members(classroom, list(zip(users, names, strict=True)))


def _slip(member: Member, token: UUID) -> Slip:
    return Slip(member.name, member.pupil.username, _password(token, member.pupil.username))


def _password(token: UUID, username: str) -> str:
    digest = salted_hmac("slip password", f"{token} {username}", algorithm="sha256").digest()
    alphabets = [LETTERS] * 4 + [DIGITS] * 4
    return "".join(alphabet[byte % len(alphabet)] for alphabet, byte in zip(alphabets, digest, strict=False))


def _seal(token: UUID, pupil: User) -> str:
    return salted_hmac(
        "slip seal", f"{token} {pupil.username} {pupil.password}", algorithm="sha256"
    ).hexdigest()


def _digest(token: UUID) -> UUID:
    return uuid5(token, "roster")
