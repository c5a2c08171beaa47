from datetime import timedelta

import pytest
from django.utils import timezone

from quiz.accounts.models import User
from quiz.prepared import LONGEST_LIST, prepared


def joined_before(time, names):
    return User.objects.filter(date_joined__lt=time, is_active=True, username__in=names).order_by("pk")


@pytest.mark.parametrize("length", [0, 1, 2, 3, LONGEST_LIST, LONGEST_LIST + 1])
def test_a_prepared_query_gives_what_the_plain_one_does(db, length):
    now = timezone.now()
    names = [f"'%s\" {number}" for number in range(40)]
    User.objects.bulk_create(
        User(username=name, date_joined=now + timedelta(minutes=n), is_active=n != 2)
        for n, name in enumerate(names)
    )
    query = prepared(joined_before)
    for start in (0, 1, 9):
        arguments = now + timedelta(minutes=10 + start), names[start : start + length]
        expected = [(user.pk, user.date_joined) for user in joined_before(*arguments)]
        assert [(user.pk, user.date_joined) for user in query(*arguments)] == expected
        assert bool(expected) == bool(length)


def test_a_query_that_works_on_its_argument_is_refused(db):
    with pytest.raises(TypeError, match="as it is"):
        prepared(lambda name: User.objects.filter(username=f"guest-{name}"))("x")
