"""Keeping an exam's answers from the rest of the site until its results are released."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from quiz.accounts.models import User
from quiz.classes.attempts import running_exam, unnoted_attempts
from quiz.classes.models import Assignment, Item
from quiz.classes.overlap import Fingerprint, Passage
from quiz.problems.models import Question
from quiz.system.refusals import Withheld


def withhold_exam_text(user: User | None, texts: Sequence[str], **kwargs: Any) -> None:
    """The setting EXAM_SECRECY_CHECK names this. It runs before the system shows anything about a text."""
    now = timezone.now()
    if user and running_exam(unnoted_attempts(user), now):
        raise Withheld(_("The system does not help during an exam. Hand in your exam first."))
    # Before an exam opens nobody can have read it, and a refusal would tell what is in it.
    exams = Assignment.objects.sealed(now).filter(opens_at__lte=now)
    if user:
        exams = exams.exclude(classroom__teacher=user)
    passages = [Passage(text) for text in texts]
    for pk, created_at, opens_at in exams.values_list("pk", "created_at", "opens_at"):
        fingerprint = _fingerprint(pk, created_at)
        quoted = {passage.text for passage in passages if fingerprint.overlaps(passage)}
        if quoted and not (user and quoted <= _texts_assigned(user, before=max(created_at, opens_at))):
            raise Withheld(_("This text is part of an exam. It is withheld until the results are released."))


def _texts_assigned(teacher: User, before: datetime) -> set[str]:
    """What the teacher had before an exam opened. So colleagues can set the same paper."""
    items = Item.objects.filter(assignment__classroom__teacher=teacher, assignment__created_at__lt=before)
    questions = Question.objects.filter(pk__in=items.values("question"))
    return {text for question in questions for text in question.form.texts}


@lru_cache(maxsize=256)
def _fingerprint(assignment_id: int, created_at: datetime) -> Fingerprint:
    """An assignment's questions never change. The time tells it from one that had its id before a restore."""
    items = Item.objects.filter(assignment=assignment_id).select_related("question")
    return Fingerprint(text for item in items for text in item.question.form.texts)
