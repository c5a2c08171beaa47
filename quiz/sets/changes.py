"""Making and changing a set."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from quiz.accounts.models import User
from quiz.papers.importing import Draft
from quiz.papers.importing.limits import MAX_PROBLEMS
from quiz.problems.models import Problem, ProblemSet

MAX_SETS = 500
MAX_TITLE_LENGTH = 200


class TooMany(ValueError):
    """A limit was reached; the message says which."""


def problem_of(draft: Draft) -> Problem:
    return Problem(content=draft.content, key=draft.answer, explanation=draft.explanation)


def copy_of(problem: Problem) -> Problem:
    fields = ["content", "key", "explanation", "explanation_en", "reasons", "level", "misuse_kind"]
    return Problem(**{field: getattr(problem, field) for field in fields})


@transaction.atomic
def create_set(owner: User, title: str, problems: Sequence[Problem] = ()) -> ProblemSet:
    if owner.problem_sets.count() >= MAX_SETS:
        raise TooMany(_("You have %(limit)d sets. Delete one first.") % {"limit": MAX_SETS})
    problem_set = ProblemSet.objects.create(owner=owner, title=title[:MAX_TITLE_LENGTH])
    add_problems(problem_set, problems)
    return problem_set


@transaction.atomic
def add_problems(problem_set: ProblemSet, problems: Sequence[Problem]) -> None:
    for position, problem in enumerate(problems, _first_free_position(problem_set, len(problems))):
        problem.problem_set, problem.position = problem_set, position
        problem.derive()
    Problem.objects.bulk_create(problems, batch_size=200)


def rewrite(problem: Problem, draft: Draft) -> None:
    if (problem.content, problem.key, problem.explanation) != (
        draft.content,
        draft.answer,
        draft.explanation,
    ):
        # These came from the bank, and describe the problem as it was.
        problem.explanation_en = problem.misuse_kind = ""
        problem.reasons = []
    problem.content, problem.key, problem.explanation = draft.content, draft.answer, draft.explanation
    problem.save()


@transaction.atomic
def move_up(problem: Problem) -> None:
    siblings = Problem.objects.filter(problem_set=problem.problem_set_id)
    if above := siblings.filter(position__lt=problem.position).order_by("position").last():
        siblings.filter(pk=above.pk).update(position=problem.position)
        siblings.filter(pk=problem.pk).update(position=above.position)


@transaction.atomic
def move_problems(problems: Sequence[Problem], into: ProblemSet) -> None:
    """Put them at the end of another set, in this order."""
    for position, problem in enumerate(problems, _first_free_position(into, len(problems))):
        problem.problem_set, problem.position = into, position
    Problem.objects.bulk_update(problems, ["problem_set", "position"], batch_size=200)


def _first_free_position(problem_set: ProblemSet, coming: int) -> int:
    if problem_set.problems.count() + coming > MAX_PROBLEMS:
        raise TooMany(_("A set holds at most %(limit)d problems.") % {"limit": MAX_PROBLEMS})
    return (problem_set.problems.aggregate(last=Max("position"))["last"] or 0) + 1
