from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quiz.accounts.access import Request, UserRequest, current_user, user_or_new_guest
from quiz.accounts.rates import ROUNDS_PER_USER
from quiz.practice.days import idiom_of_the_day, in_learners_time_zone, streak
from quiz.practice.forms import RoundForm, StartForm
from quiz.practice.mock_papers import start_paper
from quiz.practice.models import Source
from quiz.practice.review import due_memories
from quiz.practice.rounds import NothingToPractise, start_round, unfinished_rounds
from quiz.practice.scores import first_attempts, scores_by
from quiz.practice.today import lesson_for


@never_cache
@in_learners_time_zone
def home(request: Request) -> HttpResponse:
    return render(request, "practice/home.html", _home_context(request) | {"form": RoundForm()})


def _home_context(request: Request) -> dict[str, Any]:
    now = timezone.now()
    context: dict[str, Any] = {"idiom": idiom_of_the_day(timezone.localdate(now))}
    if learner := current_user(request):
        lesson = lesson_for(learner, now)
        unfinished = unfinished_rounds(learner).annotate(length=Count("steps"), done=Count("steps__answer"))
        context |= {
            "lesson": lesson,
            "due": lesson.due if lesson else due_memories(learner, now).count(),
            "streak": streak(learner, now),
            "score": scores_by(first_attempts(learner), "is_first").get(True),
            "unfinished": [each for each in unfinished if not (lesson and each == lesson.begun)],
        }
    return context


@require_POST
@login_required
def put_away(request: UserRequest, round_id: int) -> HttpResponse:
    """Its answers still count. A mock paper is handed in instead."""
    request.user.rounds.filter(pk=round_id).exclude(source=Source.MOCK).update(is_put_away=True)
    return redirect("practice:home")


@require_POST
def start(request: Request) -> HttpResponse:
    form = StartForm(request.POST, current_user(request))
    if not form.is_valid():
        if form.non_field_errors():
            messages.warning(request, form.non_field_errors().as_text().removeprefix("* "))
            return redirect("practice:home")
        context = _home_context(request) | {"form": RoundForm(request.POST)}
        return render(request, "practice/home.html", context, status=400)
    round_ = form.instance
    round_.learner, round_.started_at = user_or_new_guest(request), timezone.now()
    ROUNDS_PER_USER.count(round_.learner.pk)
    try:
        return redirect(start_paper(round_) if round_.source == Source.MOCK else start_round(round_))
    except NothingToPractise:
        if round_.source == Source.LIST and not round_.learner.memories.filter(in_list=True).exists():
            return redirect("practice:list")
        reasons = {
            Source.REVIEW: _("Nothing is due for review."),
            Source.LIST: _(
                "No such question tests an idiom of the list. Choose a cloze, with no level or origin."
            ),
            Source.SET: _("This set has no problem with a key yet."),
        }
        no_match = _("No question matches these choices. Try another level or origin.")
        messages.info(request, reasons.get(round_.source, no_match))
        return redirect("practice:home")
