from datetime import datetime
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from quiz.accounts.access import UserRequest, idempotent
from quiz.practice.mock_papers import hand_in, turn_to, weakest_traps
from quiz.practice.models import Sitting
from quiz.practice.scores import score_of
from quiz.problems.keys import NO_CHOICE, is_given_up


@idempotent
@never_cache
@login_required
def question(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    sitting, now = _own_sitting(request, round_id), timezone.now()
    step = get_object_or_404(sitting.round.steps.select_related("question"), number=number)
    context: dict[str, Any] = {"number": number, "shape": step.question.shape}
    choice = None
    if request.method == "POST":
        try:
            choice = step.question.form.read_choice(request.POST)
        except ValidationError as error:
            if "while_typing" in request.POST:
                return HttpResponse(error.message, "text/plain; charset=utf-8", status=422)
            context |= {"error": error.message, "chosen": request.POST.getlist("typed")}
    if "while_typing" in request.POST and sitting.is_running(now):
        # Emptying the blanks takes the answer back.
        choice = NO_CHOICE if is_given_up(choice) else choice
        # It may arrive after the learner has moved on, so the clock stays with the question that is open.
        turn_to(turn_to(sitting, number, now, choice), sitting.open_number, now)
        return HttpResponse(status=204)
    sitting = turn_to(sitting, number, now, choice)
    if not sitting.is_running(now):
        if choice is not None:
            messages.warning(request, _("That answer came after the end, and was not saved."))
        return redirect("practice:paper", round_id)
    saved = sitting.choices.get(str(number))
    context = (
        {"chosen": saved, "is_saved": saved is not None, "is_given_up": is_given_up(saved)}
        | context
        | _progress(sitting, now)
    )
    if choice is None:
        return render(request, "practice/paper_question.html", context)
    if number == len(context["answered"]):
        return redirect("practice:paper", round_id)
    return redirect("practice:paper_question", round_id, number + 1)


@never_cache
@login_required
def paper(request: UserRequest, round_id: int) -> HttpResponse:
    """The page that hands the paper in and, afterwards, the result."""
    sitting, now = _own_sitting(request, round_id), timezone.now()
    if sitting.is_running(now) and request.method != "POST":
        return render(request, "practice/paper_hand_in.html", _progress(turn_to(sitting, None, now), now))
    if sitting.round.steps.filter(answer=None).exists():
        hand_in(sitting, now)
        sitting.refresh_from_db()
    if request.method == "POST":
        return redirect("practice:paper", round_id)
    steps: list[Any] = list(
        sitting.round.steps.select_related("question", "problem", "answer__prediction").order_by("number")
    )
    for step in steps:
        step.seconds = round(sitting.seconds.get(str(step.number), 0))
    score, seconds = score_of(step.answer for step in steps), round(sum(sitting.seconds.values()))
    context = {
        "round": sitting.round,
        "steps": steps,
        "score": score,
        "compared": score,
        "disputed": sum(step.answer.is_disputed for step in steps),
        "time": f"{seconds // 60}:{seconds % 60:02}",
        "seconds_each": round(seconds / len(steps)),
        "traps": weakest_traps(steps),
    }
    return render(request, "practice/paper_result.html", context)


def _own_sitting(request: UserRequest, round_id: int) -> Sitting:
    return get_object_or_404(
        Sitting.objects.select_related("round"), pk=round_id, round__learner=request.user
    )


def _progress(sitting: Sitting, now: datetime) -> dict[str, Any]:
    answered = [str(number) in sitting.choices for number in range(1, sitting.round.steps.count() + 1)]
    return {
        "sitting": sitting,
        "answered": answered,
        "done": sum(answered),
        "left": answered.count(False),
        "seconds_left": int((sitting.ends_at - now).total_seconds()) + 1,
    }
