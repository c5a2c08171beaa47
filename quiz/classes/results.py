"""Scores across assignments: a class's gradebook, and one pupil's results."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import zip_longest

from django.db.models import Count, F, IntegerField, Q, QuerySet, Sum
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone

from quiz.accounts.models import User
from quiz.classes.misses import missed_idioms
from quiz.classes.models import Allowance, Assignment, Attempt, Classroom, Item, Member, Response
from quiz.idioms.models import Idiom

WEAK_IDIOMS_SHOWN = 30


@dataclass(frozen=True)
class Result:
    assignment: Assignment
    is_started: bool = False
    # None until the pupil has finished.
    score: int | None = None
    # None until the system has answered every question.
    system_score: int | None = None
    # The marks for questions that the system has no way to answer, and how many of them the pupil got.
    uncompared: int = 0
    uncompared_score: int = 0
    allowance: Allowance | None = None

    @property
    def compared(self) -> int:
        return self.assignment.full_marks - self.uncompared

    def is_to_do(self, now: datetime) -> bool:
        is_due = self.score is None or (self.allowance is not None and self.allowance.may_start_again)
        return is_due and (self.assignment.is_open(now, self.allowance) or now < self.assignment.opens_at)

    @property
    def compared_score(self) -> int | None:
        return None if self.score is None else self.score - self.uncompared_score

    @property
    def beats_system(self) -> bool:
        if self.compared_score is None or self.system_score is None:
            return False
        return self.compared_score > self.system_score


@dataclass(frozen=True)
class Line:
    """A pupil's line in the gradebook."""

    member: Member
    results: list[Result]

    @property
    def share(self) -> float | None:
        """The share of the marks, over the assignments that the pupil has finished."""
        total = sum(r.assignment.full_marks for r in self.results if r.score is not None)
        return sum(result.score or 0 for result in self.results) / total if total else None


@dataclass(frozen=True)
class Gradebook:
    assignments: list[Assignment]
    system_scores: list[int | None]
    lines: list[Line]
    # For each assignment, the marks for questions that the system has no way to answer.
    uncompared: Sequence[int] = ()

    @property
    def has_uncompared(self) -> bool:
        return any(self.uncompared)

    @property
    def system_results(self) -> list[Result]:
        columns = zip_longest(self.assignments, self.system_scores, self.uncompared)
        return [Result(given, system_score=score, uncompared=left or 0) for given, score, left in columns]


def gradebook(classroom: Classroom, now: datetime) -> Gradebook:
    assignments = list(classroom.assignments.order_by("opens_at", "pk"))
    members = list(classroom.members.select_related("pupil"))
    system = system_scores(assignments)
    results = _results(assignments, [member.pupil_id for member in members], system, now)
    lines = [Line(member, results[member.pupil_id]) for member in members]
    counts = _uncompared_marks(assignments)
    return Gradebook(
        assignments, [system.get(a.pk) for a in assignments], lines, [counts[a.pk] for a in assignments]
    )


def results_of(pupil: User, assignments: list[Assignment], now: datetime) -> list[Result]:
    """With the marks of unreleased exams too: a page for the pupil must hide those."""
    return _results(assignments, [pupil.pk], system_scores(assignments), now)[pupil.pk]


def system_scores(assignments: Iterable[Assignment]) -> dict[int, int]:
    """By the assignment's id, where the system has answered every question."""
    rows = Item.objects.filter(assignment__in=assignments).order_by().values("assignment")
    counted = rows.annotate(
        right=_sum_of_points("weight", "system_"), pending=Count("pk", filter=Q(prediction=None))
    )
    return {row["assignment"]: row["right"] for row in counted if not row["pending"]}


def marked_items(attempt: Attempt) -> list[tuple[Item, Response | None]]:
    items = list(attempt.assignment.items.select_related("question"))
    responses = {response.item_id: response for response in attempt.responses.select_related("item")}
    return [(item, responses.get(item.pk)) for item in items]


def replaced_attempts(assignment: Assignment, pupil_id: int) -> QuerySet[Attempt]:
    """The pupil's earlier attempts, each with its `score`."""
    attempts = assignment.attempts.filter(pupil=pupil_id, is_replaced=True).order_by("pk")
    return attempts.annotate(score=_sum_of_points("responses__item__weight", "responses__"))


def weak_idioms(member: Member) -> list[tuple[Idiom | str, int]]:
    """The idioms that the pupil missed in this class, with how often, from the most missed."""
    attempts = Attempt.objects.filter(pupil=member.pupil_id, assignment__classroom=member.classroom_id)
    return missed_idioms(attempts, timezone.now())[:WEAK_IDIOMS_SHOWN]


def _results(
    assignments: list[Assignment], pupils: list[int], system: dict[int, int], now: datetime
) -> dict[int, list[Result]]:
    by_id, uncompared = {a.pk: a for a in assignments}, _uncompared_marks(assignments)
    theirs = Q(assignment__in=assignments, pupil__in=pupils)
    allowances = {(a.pupil_id, a.assignment_id): a for a in Allowance.objects.filter(theirs)}
    results = {
        (pupil, a.pk): Result(
            a,
            system_score=system.get(a.pk),
            uncompared=uncompared[a.pk],
            allowance=allowances.get((pupil, a.pk)),
        )
        for pupil in pupils
        for a in assignments
    }
    alone = Q(responses__item__in=_unanswerable(assignments))
    marked = (
        Attempt.objects.counted()
        .filter(theirs)
        .defer("layout")
        .annotate(
            right=_sum_of_points("responses__item__weight", "responses__"),
            right_alone=_sum_of_points("responses__item__weight", "responses__", alone),
        )
    )
    for attempt in marked:
        place = attempt.pupil_id, attempt.assignment_id
        attempt.assignment, attempt.allowance = by_id[attempt.assignment_id], allowances.get(place)
        score = None if attempt.is_running(now) else attempt.right
        results[place] = replace(
            results[place], is_started=True, score=score, uncompared_score=attempt.right_alone
        )
    return {pupil: [results[pupil, a.pk] for a in assignments] for pupil in pupils}


def _sum_of_points(weight: str, prefix: str, only: Q | None = None) -> Sum:
    """`Response.points` or `Item.system_points` in SQL. `prefix` leads to the fields that hold the mark."""
    number = IntegerField()
    parts = Coalesce(f"{prefix}blanks_correct", Cast(f"{prefix}correct", number), output_field=number)
    return Sum(F(weight) * parts, filter=only, default=0, output_field=number)


def _unanswerable(assignments: list[Assignment]) -> QuerySet[Item]:
    return Item.objects.filter(assignment__in=assignments, prediction__isnull=False, system_correct=None)


def _uncompared_marks(assignments: list[Assignment]) -> Counter[int]:
    marks: Counter[int] = Counter()
    for item in _unanswerable(assignments).only("assignment", "weight", "blanks"):
        marks[item.assignment_id] += item.worth
    return marks
