"""Scores across assignments: a class's gradebook, and one pupil's results."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import zip_longest

from django.db.models import Count, Q, QuerySet

from quiz.accounts.models import User
from quiz.classes.models import Assignment, Attempt, Classroom, Item, Member, Response
from quiz.idioms.models import Idiom
from quiz.idioms.queries import entries_for

WEAK_IDIOMS_SHOWN = 30


@dataclass(frozen=True)
class Result:
    assignment: Assignment
    is_started: bool = False
    # None until the pupil has finished.
    score: int | None = None
    # None until the system has answered every question.
    system_score: int | None = None
    # The questions that the system has no way to answer, and how many of them the pupil got right.
    uncompared: int = 0
    uncompared_score: int = 0

    @property
    def compared(self) -> int:
        return self.assignment.question_count - self.uncompared

    @property
    def beats_system(self) -> bool:
        if self.score is None or self.system_score is None:
            return False
        return self.score - self.uncompared_score > self.system_score


@dataclass(frozen=True)
class Line:
    """A pupil's line in the gradebook."""

    member: Member
    results: list[Result]

    @property
    def share(self) -> float | None:
        """The share right, over the assignments that the pupil has finished."""
        total = sum(r.assignment.question_count for r in self.results if r.score is not None)
        return sum(result.score or 0 for result in self.results) / total if total else None


@dataclass(frozen=True)
class Gradebook:
    assignments: list[Assignment]
    system_scores: list[int | None]
    lines: list[Line]
    # For each assignment, how many of its questions the system has no way to answer.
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
    counts = Counter(_unanswerable(assignments).values_list("assignment", flat=True))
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
        right=Count("pk", filter=Q(system_correct=True)), pending=Count("pk", filter=Q(prediction=None))
    )
    return {row["assignment"]: row["right"] for row in counted if not row["pending"]}


def marked_items(attempt: Attempt) -> list[tuple[Item, Response | None]]:
    responses = {response.item_id: response for response in attempt.responses.all()}
    return [(item, responses.get(item.pk)) for item in attempt.assignment.items.select_related("question")]


def weak_idioms(member: Member) -> list[tuple[Idiom | str, int]]:
    """The idioms that the pupil missed in this class, with how often, from the most missed."""
    wrong = Response.objects.filter(
        attempt__pupil=member.pupil_id, attempt__assignment__classroom=member.classroom_id, correct=False
    )
    responses = wrong.select_related("item__question").order_by("-pk")
    weakest = Counter(idiom for r in responses for idiom in _missed_idioms(r)).most_common(WEAK_IDIOMS_SHOWN)
    entries = entries_for(idiom for idiom, _ in weakest)
    return [(entries.get(idiom, idiom), misses) for idiom, misses in weakest]


def _results(
    assignments: list[Assignment], pupils: list[int], system: dict[int, int], now: datetime
) -> dict[int, list[Result]]:
    by_id = {assignment.pk: assignment for assignment in assignments}
    attempts = Attempt.objects.filter(assignment__in=assignments, pupil__in=pupils).defer("layout")
    unanswerable = _unanswerable(assignments)
    counts = Counter(unanswerable.values_list("assignment", flat=True))
    right = Q(responses__correct=True)
    marked = attempts.annotate(
        right=Count("responses", filter=right),
        right_alone=Count("responses", filter=right & Q(responses__item__in=unanswerable)),
    )
    results = {
        (pupil, a.pk): Result(a, system_score=system.get(a.pk), uncompared=counts[a.pk])
        for pupil in pupils
        for a in assignments
    }
    for attempt in marked:
        attempt.assignment, place = by_id[attempt.assignment_id], (attempt.pupil_id, attempt.assignment_id)
        score = None if attempt.is_running(now) else attempt.right
        results[place] = replace(
            results[place], is_started=True, score=score, uncompared_score=attempt.right_alone
        )
    return {pupil: [results[pupil, a.pk] for a in assignments] for pupil in pupils}


def _unanswerable(assignments: list[Assignment]) -> QuerySet[Item]:
    return Item.objects.filter(assignment__in=assignments, prediction__isnull=False, system_correct=None)


def _missed_idioms(response: Response) -> list[str]:
    outcomes = response.item.question.form.outcomes(response.item.key, response.choice)
    return [idiom for idiom, is_right in outcomes.items() if not is_right]
