from itertools import pairwise

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from quiz.accounts.access import Request, current_user
from quiz.idioms.models import Level, MisuseKind
from quiz.practice import chart
from quiz.practice.days import in_learners_time_zone
from quiz.practice.progress import MOST_LISTED, confused_pairs, mastered, timeline, wins
from quiz.practice.review import MASTERED_STABILITY
from quiz.practice.scores import first_attempts, leader, scores_by

MASTERED_SHOWN = 24


@in_learners_time_zone
def progress(request: Request) -> HttpResponse:
    learner = current_user(request)
    if learner is None or not first_attempts(learner).exists():
        return render(request, "practice/progress.html")
    answers, over_time = first_attempts(learner), timeline(learner)
    columns = chart.columns(over_time.periods)
    by_level, by_misuse = scores_by(answers, "level"), scores_by(answers, "misuse_kind")
    page = Paginator(wins(learner), MOST_LISTED).get_page(request.GET.get("page"))
    context = {
        "timeline": over_time,
        "columns": columns,
        "links": list(pairwise(columns)),
        "grid": [(share, chart.height(share)) for share in (0, 0.5, 1)],
        "leader": leader(answers),
        "by_level": [(level.label, by_level[level]) for level in Level if level in by_level],
        "by_misuse": [(kind.label, by_misuse[kind]) for kind in MisuseKind if kind in by_misuse],
        "met": learner.memories.filter(due__isnull=False).count(),
        "mastered_count": mastered(learner).count(),
        "mastered": mastered(learner).order_by("-due")[:MASTERED_SHOWN],
        "mastered_days": MASTERED_STABILITY,
        "confused": confused_pairs(learner),
        "page": page,
        "won": [answer.step for answer in page],
    }
    return render(request, "practice/progress.html", context)
