from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from quiz.accounts.access import Request, current_user, user_or_new_guest
from quiz.accounts.rates import ROUNDS_PER_USER
from quiz.practice.forms import RoundForm, StartForm
from quiz.practice.mock_papers import start_paper
from quiz.practice.models import Source
from quiz.practice.plans import progress
from quiz.practice.review import due_memories
from quiz.practice.rounds import NothingToPractise, start_round
from quiz.practice.scores import first_attempts, scores_by


def home(request: Request) -> HttpResponse:
    context: dict[str, Any] = {"form": RoundForm()}
    if learner := current_user(request):
        latest = learner.rounds.order_by("pk").last()
        context |= {
            "due": due_memories(learner, timezone.now()).count(),
            "score": scores_by(first_attempts(learner), "is_first").get(True),
            "plan": progress(learner.plan, timezone.now()) if hasattr(learner, "plan") else None,
            "unfinished": latest if latest and latest.steps.filter(answer=None).exists() else None,
        }
    return render(request, "practice/home.html", context)


@require_POST
def start(request: Request) -> HttpResponse:
    form = StartForm(request.POST, current_user(request))
    if not form.is_valid():
        if form.non_field_errors():
            messages.warning(request, form.non_field_errors().as_text().removeprefix("* "))
            return redirect("practice:home")
        return render(request, "practice/home.html", {"form": RoundForm(request.POST)}, status=400)
    round_ = form.instance
    round_.learner, round_.started_at = user_or_new_guest(request), timezone.now()
    ROUNDS_PER_USER.count(round_.learner.pk)
    try:
        return redirect(start_paper(round_) if round_.source == Source.MOCK else start_round(round_))
    except NothingToPractise:
        reasons = {
            Source.REVIEW: _("Nothing is due for review."),
            Source.LIST: _(
                "No question of this kind tests an idiom in your list. Add idioms from their pages."
            ),
            Source.SET: _("This set has no problem with a key yet."),
            Source.PLAN: _("You have met every idiom of this exam. Go on with reviews and mock papers."),
        }
        no_match = _("No question matches these choices. Try another level or origin.")
        messages.info(request, reasons.get(round_.source, no_match))
        return redirect("practice:home")
