from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from quiz.accounts.access import UserRequest, teacher_required
from quiz.classes.clashes import clashing_exams
from quiz.live.forms import BankForm, SetForm, StartForm
from quiz.live.starting import start_game
from quiz.sets.queries import visible_sets
from quiz.system.refusals import Withheld

SETS_OFFERED = 5


@teacher_required
def from_bank(request: UserRequest) -> HttpResponse:
    form = BankForm(request.POST if request.method == "POST" else None)
    return _start(request, form, sets=request.user.problem_sets.order_by("-pk")[:SETS_OFFERED])


@teacher_required
def from_set(request: UserRequest, set_id: int) -> HttpResponse:
    problem_set = get_object_or_404(visible_sets(request.user), pk=set_id)
    form = SetForm(request.POST if request.method == "POST" else None, problem_set)
    # Here and not on the projector, where it would tell the class what its exam holds.
    clashes = clashing_exams(request.user.pk, (problem.form for problem in form.keyed), timezone.now())
    return _start(request, form, problem_set=problem_set, clashes=clashes)


def _start(request: UserRequest, form: StartForm, **context: Any) -> HttpResponse:
    if form.is_valid():
        game, now = form.instance, timezone.now()
        game.teacher, game.form_token, game.moved_at = request.user, form.cleaned_data["form_token"], now
        try:
            return redirect(start_game(game, form.problems(request.user)))
        except ValidationError as error:
            form.add_error(None, error)
        except Withheld as refusal:
            form.add_error(None, str(refusal))
    return render(request, "live/new.html", {"form": form, **context})
