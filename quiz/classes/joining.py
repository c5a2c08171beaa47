"""Finding a class by its code, with a brake on guessing."""

import unicodedata
from datetime import datetime, timedelta

from django.db.models import Count, Q

from quiz.accounts.models import User
from quiz.classes.models import CODE_LENGTH, Classroom, WrongCode

WINDOW = timedelta(minutes=10)
MAX_WRONG_PER_USER = 10
# A whole school may share an address, and all of it may mistype.
MAX_WRONG_PER_ADDRESS = 1000


class TooManyWrongCodes(Exception):
    pass


def plain_code(typed: str) -> str:
    """The code without spaces, in half-width capitals. Cut short, a long text is still no code."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()[: 2 * CODE_LENGTH]


def class_with_code(typed: str, user: User, address: str, now: datetime) -> Classroom | None:
    wrong = WrongCode.objects.filter(tried_at__gt=now - WINDOW).aggregate(
        by_user=Count("pk", filter=Q(user=user)), by_address=Count("pk", filter=Q(address=address))
    )
    if wrong["by_user"] >= MAX_WRONG_PER_USER or wrong["by_address"] >= MAX_WRONG_PER_ADDRESS:
        raise TooManyWrongCodes
    classroom = Classroom.objects.filter(join_code=plain_code(typed), is_joinable=True).first()
    if classroom is None:
        WrongCode.objects.filter(tried_at__lte=now - WINDOW).delete()
        WrongCode.objects.create(user=user, address=address, tried_at=now)
    return classroom
