"""Accounts that a teacher makes for pupils. Their passwords are shown once and never stored."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from axes.models import AccessAttempt
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils.text import slugify
from pypinyin import lazy_pinyin

from quiz.accounts.models import User
from quiz.classes.members import add_members
from quiz.classes.models import Classroom, IssuedLogin, Member

# No look-alikes, and no vowels to spell a word with.
LETTERS, DIGITS = "fghkmprtvwxyz", "23456789"
USERNAME_LETTERS = 14


class AlreadyIssued(Exception):
    """The form was sent twice."""


@dataclass(frozen=True)
class Slip:
    name: str
    username: str
    password: str


def issue_logins(classroom: Classroom, names: Sequence[str], form_token: UUID) -> list[Slip]:
    passwords = [_new_password() for _ in names]
    # Before the transaction, which would keep every learner waiting.
    hashes = [make_password(password) for password in passwords]
    while True:
        users = [User(username=u, password=h) for u, h in zip(_free_usernames(names), hashes, strict=True)]
        try:
            members = _enrol(classroom, users, names, form_token)
        except IntegrityError as error:
            if IssuedLogin.objects.filter(form_token=form_token).exists():
                raise AlreadyIssued from error
            # Try again only if someone has just taken one of the usernames.
            if not User.objects.filter(username__in=[user.username for user in users]).exists():
                raise
        else:
            return [Slip(m.name, m.pupil.username, p) for m, p in zip(members, passwords, strict=True)]


def resettable_members(classroom: Classroom) -> QuerySet[Member]:
    """The accounts that the class's teacher made, unless the operator has since given them any powers."""
    return classroom.members.filter(
        pupil__issued_login__teacher=classroom.teacher_id,
        pupil__is_staff=False,
        pupil__is_superuser=False,
        pupil__is_teacher=False,
    ).select_related("pupil")


def reset_passwords(members: Sequence[Member]) -> list[Slip]:
    """A new password ends the pupil's sessions, and lifts a lock-out for wrong passwords."""
    slips = [Slip(member.name, member.pupil.username, _new_password()) for member in members]
    for member, slip in zip(members, slips, strict=True):
        member.pupil.password = make_password(slip.password)
    with transaction.atomic():
        User.objects.bulk_update([member.pupil for member in members], ["password"])
        AccessAttempt.objects.filter(username__in=[slip.username for slip in slips]).delete()
    return slips


@receiver(pre_delete, sender=Classroom)
def delete_unused_logins(instance: Classroom, **kwargs: Any) -> None:
    """An account that was never used goes with its class. Any other belongs to its pupil."""
    User.objects.filter(memberships__classroom=instance, issued_login__isnull=False, last_login=None).delete()


@transaction.atomic
def _enrol(classroom: Classroom, users: list[User], names: Sequence[str], form_token: UUID) -> list[Member]:
    User.objects.bulk_create(users)
    IssuedLogin.objects.bulk_create(
        IssuedLogin(pupil=user, teacher_id=classroom.teacher_id, form_token=form_token, position=position)
        for position, user in enumerate(users)
    )
    return add_members(classroom, list(zip(users, names, strict=True)))


def _random(alphabet: str, length: int) -> str:
    return "".join(secrets.choice(alphabet) for _ in range(length))


def _new_password() -> str:
    return _random(LETTERS, 4) + _random(DIGITS, 4)


def _free_usernames(names: Sequence[str]) -> list[str]:
    """Each name in pinyin with a few digits, such as zhangwei47."""
    stems = [re.sub("[^a-z]", "", slugify("".join(lazy_pinyin(name))))[:USERNAME_LETTERS] for name in names]
    chosen: dict[int, str] = {}
    digits = 2
    while len(chosen) < len(names):
        tries = {i: (s or "pupil") + _random(DIGITS, digits) for i, s in enumerate(stems) if i not in chosen}
        users = User.objects.annotate(lower=Lower("username")).filter(lower__in=tries.values())
        taken = {*users.values_list("lower", flat=True), *chosen.values()}
        for index, username in tries.items():
            if username not in taken:
                chosen[index] = username
                taken.add(username)
        digits += 1
    return [chosen[index] for index in range(len(names))]
