"""Making a class, and who is in it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from quiz.accounts.models import User
from quiz.classes.limits import MAX_CLASSES, MAX_NAME_LENGTH, MAX_PUPILS
from quiz.classes.models import Classroom, FormerMember, IssuedLogin, Member
from quiz.idioms.script import to_simplified


def may_start_classes(user: User) -> bool:
    """A pupil's issued account may not: the teacher who resets its password would get its classes too."""
    return user.may_teach and (user.is_teacher or not IssuedLogin.objects.filter(pupil=user).exists())


def start_class(teacher: User, name: str) -> Classroom:
    """The teacher's class of that name, made now if need be."""
    if teacher.classrooms.count() >= MAX_CLASSES:
        raise ValidationError(_("A teacher has at most %(limit)d classes.") % {"limit": MAX_CLASSES})
    return teacher.classrooms.get_or_create(name=name)[0]


def check_class_name(others: QuerySet[Classroom], name: str) -> None:
    if others.filter(name=name).exists():
        raise ValidationError(_("You already have a class of this name."))


def check_room(pupils: int) -> None:
    if pupils > MAX_PUPILS:
        raise ValidationError(_("A class has at most %(limit)d pupils.") % {"limit": MAX_PUPILS})


@transaction.atomic
def add_members(classroom: Classroom, pupils: Sequence[tuple[User, str]]) -> list[Member]:
    """Add each pupil who is not in the class yet. A second 张伟 becomes 张伟 (2)."""
    Classroom.objects.select_for_update(no_key=True).get(pk=classroom.pk)
    present = dict(classroom.members.values_list("pupil", "name"))
    newcomers = [(pupil, name) for pupil, name in pupils if pupil.pk not in present]
    check_room(len(present) + len(newcomers))
    for pupil, name in newcomers:
        present[pupil.pk] = _distinct(name, set(present.values()))
    returning = classroom.former_members.filter(pupil__in=[pupil for pupil, _name in newcomers])
    places = dict(returning.values_list("pupil", "pk"))
    returning.delete()
    return Member.objects.bulk_create(
        Member(pk=places.get(pupil.pk), classroom=classroom, pupil=pupil, name=present[pupil.pk])
        for pupil, _name in newcomers
    )


def returning_pupils(classroom: Classroom, names: Sequence[str]) -> dict[int, FormerMember]:
    """By their index in `names`, the removed pupils whom a roster brings back."""
    # Not a stranger who joined with the code under a pupil's name, and was removed at once.
    known = Q(pupil__issued_login__isnull=False) | Q(pupil__attempts__assignment__classroom=classroom)
    former = classroom.former_members.filter(known).distinct().select_related("pupil").order_by("pk")
    by_name: dict[str, list[FormerMember]] = defaultdict(list)
    for each in former:
        by_name[name_key(each.name)].append(each)
    return {index: by_name[key].pop(0) for index, key in enumerate(map(name_key, names)) if by_name[key]}


def name_key(name: str) -> str:
    """The same in either script, any case or spacing, and without the number that tells namesakes apart."""
    return to_simplified(re.sub(r" \(\d+\)$| ", "", name)).casefold()


@transaction.atomic
def remove_member(member: Member, now: datetime) -> None:
    """The pupil's attempts stay, so that joining again brings back their results and no second attempt."""
    attempts = member.pupil.attempts.filter(assignment__classroom=member.classroom_id)
    exams = attempts.filter(submitted_at=None).select_related("assignment")
    running = [attempt.pk for attempt in exams if attempt.assignment.is_exam and attempt.is_running(now)]
    attempts.filter(pk__in=running).update(submitted_at=now)
    if Member.objects.filter(pk=member.pk).delete()[0]:
        FormerMember.objects.create(
            pk=member.pk, classroom=member.classroom, pupil=member.pupil, name=member.name
        )
    User.objects.filter(
        pk=member.pupil_id, issued_login__isnull=False, last_login=None, attempts=None
    ).delete()


def _distinct(name: str, taken: set[str]) -> str:
    candidate, count = name, 1
    while candidate in taken:
        count += 1
        suffix = f" ({count})"
        candidate = name[: MAX_NAME_LENGTH - len(suffix)] + suffix
    return candidate
