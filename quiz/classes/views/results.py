"""What a pupil sees of an assignment before and after answering."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from quiz.accounts.access import UserRequest, account_required, idempotent
from quiz.classes.allowances import allowance_of
from quiz.classes.models import Assignment
from quiz.classes.results import marked_items, results_of
from quiz.classes.system_answers import feedback_for, let_system_answer
from quiz.classes.views.lookups import given_assignment, numbered_item


@never_cache
@account_required
def assignment(request: UserRequest, assignment_id: int) -> HttpResponse:
    if Assignment.objects.filter(pk=assignment_id, classroom__teacher=request.user).exists():
        return redirect("classes:report", assignment_id)
    given, now = given_assignment(request, assignment_id), timezone.now()
    attempt = given.attempts.counted().filter(pupil=request.user).first()
    allowance = allowance_of(given, request.user.pk)
    is_open = given.is_open(now, allowance)
    context: dict[str, Any] = {
        "assignment": given,
        "attempt": attempt,
        "allowance": allowance,
        "is_open": is_open,
        "may_start_again": is_open and allowance and allowance.may_start_again,
        "now": now,
    }
    if attempt:
        context |= {"is_running": attempt.is_running(now), "done": attempt.responses.count()}
    if attempt is None or attempt.is_running(now) or given.is_sealed(now):
        return render(request, "classes/assignment.html", context)
    let_system_answer(given)
    context |= {"result": results_of(request.user, [given], now)[0], "rows": marked_items(attempt)}
    return render(request, "classes/result.html", context)


@idempotent
@never_cache
@account_required
def review(request: UserRequest, assignment_id: int, number: int) -> HttpResponse:
    """One question with its key, in the teacher's order, which the explanation's letters refer to."""
    given, now = given_assignment(request, assignment_id), timezone.now()
    attempt = get_object_or_404(given.attempts.counted(), pupil=request.user)
    item = numbered_item(given, number)
    response = attempt.responses.filter(item=item).first()
    # A practice deadline may be extended, so there only an answer unlocks the key.
    if attempt.is_sealed(now) or (response is None and not given.is_exam):
        return redirect(given)
    context = {
        "assignment": given,
        "item": item,
        "response": response,
        "is_running": attempt.is_running(now),
        "feedback": feedback_for(given, item, response.choice if response else None),
    }
    return render(request, "classes/review.html", context)
