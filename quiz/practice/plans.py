"""How many questions a day bring a learner through an exam's idioms in time."""

import heapq
import math
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import F
from django.utils import timezone

from quiz.idioms.models import SHORTEST_IDIOM
from quiz.practice.days import start_of_day
from quiz.practice.exams import PAPERS
from quiz.practice.models import Exam, Plan, Source
from quiz.problems.forms import draft_form
from quiz.problems.models import Kind


@dataclass(frozen=True)
class Progress:
    plan: Plan
    days_left: int
    idioms: int
    idioms_met: int
    # The ids of few problems that together hold every idiom not met yet, the most useful first.
    queue: list[int]
    done_today: int

    @property
    def is_over(self) -> bool:
        return self.days_left <= 0

    @property
    def daily_target(self) -> int:
        """With today's answers counted in, so that it stays the same all day."""
        return math.ceil((len(self.queue) + self.done_today) / max(1, self.days_left))

    @property
    def left_today(self) -> int:
        return min(len(self.queue), max(0, self.daily_target - self.done_today))


def progress(plan: Plan, now: datetime) -> Progress:
    today, answers = timezone.localdate(now), plan.learner.answers.exclude(choice=[])
    taught = _idioms_by_problem(Exam(plan.exam))
    answered = set(answers.values_list("problem", flat=True))
    met = {idiom for pk in answered & taught.keys() for idiom in taught[pk]}
    planned = answers.filter(step__round__source=Source.TODAY, step__round__exam=plan.exam)
    planned = planned.filter(step__number__gt=F("step__round__reviews"))
    return Progress(
        plan,
        days_left=(plan.date - today).days,
        idioms=len(set().union(*taught.values())),
        idioms_met=len(met),
        queue=_cover(taught, met),
        done_today=planned.filter(answered_at__gte=start_of_day(now)).count(),
    )


def exam_idioms(exam: Exam) -> list[str]:
    """Those that most of its problems hold come first."""
    counts = Counter(idiom for idioms in _idioms_by_problem(exam).values() for idiom in sorted(idioms))
    return [idiom for idiom, _ in counts.most_common()]


def idioms_taught(content: dict[str, Any], key: Any) -> set[str]:
    """A passage teaches its rivals too: they are exam idioms, and its feedback explains each."""
    form = draft_form(content)
    words = form.shape.idioms if form.kind == Kind.PASSAGE else form.tested_idioms(key)
    return {word for word in words if len(word) >= SHORTEST_IDIOM}


def _idioms_by_problem(exam: Exam) -> dict[int, set[str]]:
    taught: dict[int, set[str]] = {}
    for part in (part for part in PAPERS[exam].parts if part.is_studied):
        rows: Any = part.problems().order_by("pk").values_list("pk", "content", "key")
        taught |= {pk: idioms_taught(content, key) for pk, content, key in rows}
    return taught


def _cover(taught: dict[int, set[str]], met: set[str]) -> list[int]:
    """Greedy set cover. A problem's worth only falls, so it is counted again when it comes to the top."""
    covered, chosen = set(met), []
    heap = [(-len(idioms - covered), pk) for pk, idioms in taught.items()]
    heapq.heapify(heap)
    while heap and heap[0][0]:
        counted, pk = heapq.heappop(heap)
        if (worth := len(taught[pk] - covered)) == -counted:
            chosen.append(pk)
            covered |= taught[pk]
        else:
            heapq.heappush(heap, (-worth, pk))
    return chosen
