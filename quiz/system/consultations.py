"""The model's work on a user's own text: how much of it runs at once, and what it must not reveal."""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from quiz.accounts.models import User
from quiz.problems.forms import Shape, form_of
from quiz.system.refusals import Busy, Withheld

T = TypeVar("T")

MAX_CONSULTATIONS = 2
# A page lets the model work for about this long; what is left follows with a later request.
PATIENCE_SECONDS = 1.0

_consultations = threading.BoundedSemaphore(MAX_CONSULTATIONS)


def check_exam_secrecy(user: User | None, texts: Sequence[str]) -> None:
    """Raises `Withheld` if a text is in an exam whose results are not released.

    Exams belong to an app that this one must not import, so a setting names the function.
    """
    import_string(settings.EXAM_SECRECY_CHECK)(user, texts)


def check_not_withheld(user: User, shapes: Sequence[Shape]) -> None:
    check_exam_secrecy(user, texts_in(shapes))


def is_withheld(user: User, shape: Shape) -> bool:
    try:
        check_not_withheld(user, [shape])
    except Withheld:
        return True
    return False


def texts_in(shapes: Iterable[Shape]) -> list[str]:
    return [text for shape in shapes for text in form_of(shape).texts]


@contextmanager
def consultation(user: User | None, texts: Sequence[str]) -> Iterator[None]:
    """Admit model work on a user's own texts. Only a few run at once, so that quizzes never stall."""
    check_exam_secrecy(user, texts)
    if not _consultations.acquire(blocking=False):
        raise Busy(_("The system is busy. Try again in a moment."))
    try:
        yield
    finally:
        _consultations.release()


def while_patient(work: Iterable[T]) -> Iterator[T]:
    """The first pieces of work: at least one, and then as many as a page can wait for."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    for piece in work:
        yield piece
        if time.monotonic() > deadline:
            return
