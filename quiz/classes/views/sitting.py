"""A pupil answers. Nothing in these views reads a key or a prediction."""

from datetime import datetime
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quiz.accounts.access import UserRequest, account_required, idempotent
from quiz.classes import attempts
from quiz.classes.models import Attempt
from quiz.classes.shuffling import Shown
from quiz.classes.views.lookups import given_assignment
from quiz.problems.forms import form_of
from quiz.problems.keys import is_given_up


@require_POST
@account_required
def start(request: UserRequest, assignment_id: int) -> HttpResponse:
    """Begin, or go on at the first question without an answer."""
    assignment = given_assignment(request, assignment_id)
    try:
        attempt = attempts.start_attempt(assignment, request.user, timezone.now())
    except attempts.Closed:
        return redirect(assignment)
    answered = attempts.answered_positions(attempt)
    if all(answered):
        return redirect("classes:hand_in", assignment.pk) if assignment.is_exam else redirect(assignment)
    return redirect("classes:question", assignment.pk, answered.index(False) + 1)


@idempotent
@never_cache
@account_required
def question(request: UserRequest, assignment_id: int, position: int) -> HttpResponse:
    attempt, now = _own_attempt(request, assignment_id), timezone.now()
    assignment = attempt.assignment
    if not 1 <= position <= assignment.question_count:
        raise Http404
    shown = Shown.at(attempt, position)
    context: dict[str, Any] = {"position": position, "shape": shown.shape, "worth": shown.item.worth}
    if request.method == "POST":
        try:
            _save(request, attempt, shown, now)
        except ValidationError as error:
            if "while_typing" in request.POST:
                return HttpResponse(error.message, "text/plain; charset=utf-8", status=422)
            context |= {"error": error.message, "chosen": request.POST.getlist("typed")}
        except attempts.Closed:
            messages.warning(request, _("That answer came after the end, and was not saved."))
            return redirect(assignment)
        else:
            return _onward(request, attempt, position)
    saved = attempt.responses.filter(item=shown.item).values_list("choice", flat=True).first()
    if saved is not None and not assignment.is_exam:
        return redirect("classes:review", assignment.pk, shown.item.number)
    if not attempt.is_running(now):
        return redirect(assignment)
    context = {
        "chosen": shown.to_shown(saved),
        "is_saved": saved is not None,
        "is_given_up": is_given_up(saved),
    } | context
    return render(request, "classes/question.html", context | _progress(attempt, now))


@never_cache
@account_required
def hand_in(request: UserRequest, assignment_id: int) -> HttpResponse:
    attempt, now = _own_attempt(request, assignment_id), timezone.now()
    if not attempt.assignment.is_exam or not attempt.is_running(now):
        return redirect(attempt.assignment)
    if request.method != "POST":
        return render(request, "classes/hand_in.html", _progress(attempt, now))
    attempts.hand_in(attempt, now)
    return redirect(attempt.assignment)


def _own_attempt(request: UserRequest, assignment_id: int) -> Attempt:
    return get_object_or_404(given_assignment(request, assignment_id).attempts.counted(), pupil=request.user)


def _save(request: UserRequest, attempt: Attempt, shown: Shown, now: datetime) -> None:
    choice = form_of(shown.shape).read_choice(request.POST)
    if attempt.assignment.is_exam and "while_typing" in request.POST and is_given_up(choice):
        attempts.withdraw_response(attempt, shown.item, now)
    else:
        attempts.save_response(attempt, shown.item, shown.to_stored(choice), now)


def _onward(request: UserRequest, attempt: Attempt, position: int) -> HttpResponse:
    assignment = attempt.assignment
    if not assignment.is_exam:
        return redirect("classes:review", assignment.pk, position)
    if "while_typing" in request.POST:
        return HttpResponse(status=204)
    if position == assignment.question_count:
        return redirect("classes:hand_in", assignment.pk)
    return redirect("classes:question", assignment.pk, position + 1)


def _progress(attempt: Attempt, now: datetime) -> dict[str, Any]:
    answered, end = attempts.answered_positions(attempt), attempt.ends_at
    return {
        "assignment": attempt.assignment,
        "answered": answered,
        "done": sum(answered),
        "left": answered.count(False),
        "ends_at": end,
        "seconds_left": int((end - now).total_seconds()) + 1 if end else None,
    }
