"""Learners against the system: the same questions, by first attempts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import F, IntegerField, QuerySet, Sum
from django.db.models.functions import Cast, Coalesce

from quiz.accounts.models import User
from quiz.practice.models import Answer, Tally
from quiz.prepared import first, prepared

# With fewer answers a share says little, and could expose one classmate's answer.
ENOUGH_OTHERS = 5
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Score:
    answers: int = 0
    correct: int = 0
    system_correct: int = 0

    @property
    def share(self) -> float:
        return self.correct / self.answers if self.answers else 0

    @property
    def system_share(self) -> float:
        return self.system_correct / self.answers if self.answers else 0


def points_in_sql(path: str = "") -> list[Coalesce]:
    """`Answer.points`, for a query on answers or on what leads to them by `path`."""
    number = IntegerField()
    return [
        Coalesce(f"{path}blanks", 1, output_field=number),
        Coalesce(f"{path}blanks_correct", Cast(f"{path}correct", number), output_field=number),
        Coalesce(f"{path}system_blanks_correct", Cast(f"{path}system_correct", number), output_field=number),
    ]


def score_of(answers: Iterable[Answer]) -> Score:
    return Score(
        *map(sum, zip(*(answer.points for answer in answers if not answer.is_disputed), strict=True))
    )


def compared_score(answers: Iterable[Answer]) -> Score:
    """Without the questions that the system has no way to answer."""
    return score_of(answer for answer in answers if not answer.prediction.abstains)


def first_attempts(learner: User) -> QuerySet[Answer]:
    return learner.answers.filter(is_first=True, is_disputed=False)


@prepared
def first_attempt_at(learner_id: int, problem_id: int | None) -> QuerySet[Answer]:
    """One answer or none."""
    return Answer.objects.filter(learner=learner_id, problem=problem_id, is_first=True)


def scores_by(answers: QuerySet[Answer], field: str) -> dict[Any, Score]:
    n, mine, its = (Sum(points, output_field=IntegerField()) for points in points_in_sql())
    rows = answers.values_list(field).annotate(n=n, mine=mine, its=its)
    return {value: Score(*counts) for value, *counts in rows}


def everyone_by_mode(among: QuerySet[Answer] | None = None) -> dict[Any, Score]:
    """All learners' first attempts, or only those at the questions of `among`."""
    tallies = Tally.objects.all() if among is None else Tally.objects.filter(pk__in=among.values("question"))
    rows = tallies.values_list("mode").annotate(Sum("answers"), Sum("correct"), Sum("system_correct"))
    return {mode: Score(*sums) for mode, *sums in rows}


def other_learners(answer: Answer) -> Score | None:
    """How the others did on this question, once there are enough of them."""
    tally = first(_large_tally(answer.question_id))
    if tally is None:
        return None
    firsts = [answer] if answer.is_first else first_attempt_at(answer.learner_id, answer.problem_id)
    mine = score_of(each for each in firsts if each.question_id == tally.pk)
    others = Score(tally.answers - mine.answers, tally.correct - mine.correct)
    return others if others.answers >= ENOUGH_OTHERS * answer.points[0] else None


@prepared
def _large_tally(digest: str) -> QuerySet[Tally]:
    return Tally.objects.filter(pk=digest, answers__gte=ENOUGH_OTHERS)


def leader(answers: QuerySet[Answer]) -> str:
    """'learner' or 'system' if a sign test on their disagreements rules chance out, else ''."""
    _n, mine, its = points_in_sql()
    marked = answers.alias(mine=mine, its=its)
    wins, losses = marked.filter(mine__gt=F("its")).count(), marked.filter(mine__lt=F("its")).count()
    tail = sum(math.comb(wins + losses, k) for k in range(min(wins, losses) + 1)) / 2 ** (wins + losses)
    if 2 * tail >= SIGNIFICANCE:
        return ""
    return "learner" if wins > losses else "system"
