from datetime import timedelta

import pytest
from django.utils import timezone

from quiz.accounts.models import User
from quiz.prepared import LONGEST_LIST, insert, prepared
from quiz.problems.models import Problem, ProblemSet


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


@pytest.fixture
def problems(db):
    """One in a set and one in the bank, so that a join finds a row and none."""
    problem_set = ProblemSet.objects.create(owner=User.objects.create(username="老师"), title="第一单元")
    content = {"text": "再改就是____了。"}
    return [Problem.objects.create(content=content, problem_set=place).pk for place in (problem_set, None)]


def test_related_rows_come_with_the_one_query(problems, django_assert_num_queries):
    query = prepared(
        lambda pks: Problem.objects.filter(pk__in=pks).select_related("problem_set__owner").order_by("pk")
    )
    with django_assert_num_queries(1):
        in_set, in_bank = query(problems)
        assert (in_set.problem_set.owner.username, in_bank.problem_set) == ("老师", None)
        assert in_set.content == {"text": "再改就是____了。"} and in_set.problem_set.created_at.tzinfo


@pytest.mark.parametrize(
    "pick",
    [
        lambda rows: rows.values_list("content", "is_retired", "problem_set__created_at"),
        lambda rows: rows.values_list("problem_set__title", flat=True),
        lambda rows: rows.values("kind", "key"),
    ],
)
def test_values_are_converted_as_django_converts_them(problems, pick):
    def build(pks):
        return pick(Problem.objects.filter(pk__in=pks).order_by("pk"))

    assert repr(prepared(build)(problems)) == repr(list(build(problems)))


def test_insert_stores_what_bulk_create_does(db):
    def rows():
        return [
            Problem(content={"text": f"'%s\" {n}____"}, key=n or None, is_retired=bool(n)) for n in range(3)
        ]

    insert(Problem, rows())
    Problem.objects.bulk_create(rows())
    stored = [row | {"id": 0} for row in Problem.objects.order_by("pk").values()]
    assert len(stored) == 6 and stored[:3] == stored[3:]


def test_insert_fills_in_the_time_of_creation(db):
    before = timezone.now()
    insert(ProblemSet, [ProblemSet(owner=User.objects.create(username="老师"), title="第一单元")])
    assert before <= ProblemSet.objects.get().created_at <= timezone.now()
