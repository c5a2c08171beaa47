"""Making a class, and who is in it."""

from collections.abc import Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from quiz.accounts.models import User
from quiz.classes.limits import MAX_CLASSES, MAX_NAME_LENGTH, MAX_PUPILS
from quiz.classes.models import Classroom, IssuedLogin, Member


def may_start_classes(user: User) -> bool:
    """A pupil's issued account may not: the teacher who resets its password would get its classes too."""
    return user.may_teach and (user.is_teacher or not IssuedLogin.objects.filter(pupil=user).exists())


def start_class(teacher: User, name: str) -> Classroom:
    """The teacher's class of that name, made now if need be."""
    if teacher.classrooms.count() >= MAX_CLASSES:
        raise ValidationError(_("A teacher has at most %(limit)d classes.") % {"limit": MAX_CLASSES})
    return teacher.classrooms.get_or_create(name=name)[0]


@transaction.atomic
def add_members(classroom: Classroom, pupils: Sequence[tuple[User, str]]) -> list[Member]:
    """Add each pupil who is not in the class yet. A second 张伟 becomes 张伟 (2)."""
    Classroom.objects.select_for_update(no_key=True).get(pk=classroom.pk)
    present = dict(classroom.members.values_list("pupil", "name"))
    newcomers = [(pupil, name) for pupil, name in pupils if pupil.pk not in present]
    if len(present) + len(newcomers) > MAX_PUPILS:
        raise ValidationError(_("A class has at most %(limit)d pupils.") % {"limit": MAX_PUPILS})
    for pupil, name in newcomers:
        present[pupil.pk] = _distinct(name, set(present.values()))
    return Member.objects.bulk_create(
        Member(classroom=classroom, pupil=pupil, name=present[pupil.pk]) for pupil, _name in newcomers
    )


@transaction.atomic
def remove_member(member: Member, now: datetime) -> None:
    """The pupil's attempts stay, so that joining again brings back their results and no second attempt."""
    attempts = member.pupil.attempts.filter(assignment__classroom=member.classroom_id)
    exams = attempts.filter(submitted_at=None).select_related("assignment")
    running = [attempt.pk for attempt in exams if attempt.assignment.is_exam and attempt.is_running(now)]
    attempts.filter(pk__in=running).update(submitted_at=now)
    member.delete()
    User.objects.filter(pk=member.pupil_id, issued_login__isnull=False, last_login=None).delete()


def _distinct(name: str, taken: set[str]) -> str:
    candidate, count = name, 1
    while candidate in taken:
        count += 1
        suffix = f" ({count})"
        candidate = name[: MAX_NAME_LENGTH - len(suffix)] + suffix
    return candidate
