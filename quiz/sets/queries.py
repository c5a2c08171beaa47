from django.db.models import Count, Q, QuerySet

from quiz.accounts.models import User
from quiz.problems.models import Problem, ProblemSet


def visible_sets(user: User) -> QuerySet[ProblemSet]:
    """The user's own sets and those that others share."""
    return ProblemSet.objects.filter(Q(owner=user) | Q(is_shared=True)).select_related("owner")


def with_sizes(sets: QuerySet[ProblemSet]) -> QuerySet[ProblemSet]:
    return sets.annotate(size=Count("problems")).order_by("-pk")


def problems_in(problem_set: ProblemSet) -> list[Problem]:
    return list(problem_set.problems.order_by("position", "pk"))
