"""What a learner's answers say about how they are getting on."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from django.db.models import QuerySet
from django.db.models.functions import TruncDate, TruncWeek

from quiz.accounts.models import User
from quiz.idioms.queries import entries_for
from quiz.practice.models import Answer, Memory, Mode
from quiz.practice.review import MASTERED_STABILITY
from quiz.practice.scores import Score, first_attempts, scores_by
from quiz.problems.rows import Word

MOST_PERIODS = 14
MOST_LISTED = 10
RECENT_MISTAKES = 500


@dataclass(frozen=True)
class Timeline:
    by_week: bool
    periods: list[tuple[date, Score]]


def timeline(learner: User) -> Timeline:
    """Scores by day, or by week once the days would no longer fit a phone."""
    scores = scores_by(first_attempts(learner).annotate(period=TruncDate("answered_at")), "period")
    by_week = len(scores) > MOST_PERIODS
    if by_week:
        scores = scores_by(first_attempts(learner).annotate(period=TruncWeek("answered_at")), "period")
    return Timeline(by_week, sorted(scores.items())[-MOST_PERIODS:])


def mastered(learner: User) -> QuerySet[Memory]:
    return learner.memories.filter(stability__gte=MASTERED_STABILITY).select_related("idiom")


def confused_pairs(learner: User) -> list[tuple[Word, Word, int]]:
    """The idioms most often put in each other's place, in either direction."""
    modes = [Mode.RANDOM, Mode.CONFUSABLE, Mode.PASSAGE]
    mistakes = learner.answers.filter(correct=False, mode__in=modes).select_related("question", "step")
    counts: Counter[tuple[str, str]] = Counter()
    for answer in mistakes.order_by("-pk")[:RECENT_MISTAKES]:
        form = answer.question.form
        pairs = zip(form.chosen_idioms(answer.step.key), form.chosen_idioms(answer.choice), strict=False)
        counts.update((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])
    commonest = counts.most_common(MOST_LISTED)
    entries = entries_for(idiom for pair, _ in commonest for idiom in pair)
    return [(entries.get(one, one), entries.get(other, other), count) for (one, other), count in commonest]


def wins(learner: User) -> QuerySet[Answer]:
    """First attempts that were right where the system was wrong, latest first."""
    answers = first_attempts(learner).filter(correct=True, system_correct=False)
    return answers.select_related("step__question", "prediction").order_by("-pk")
