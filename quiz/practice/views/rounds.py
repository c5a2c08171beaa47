from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quiz.accounts.access import UserRequest
from quiz.practice.forms import ReportForm
from quiz.practice.models import Report, Step
from quiz.practice.rounds import record_answer
from quiz.practice.scores import Score, other_learners, score_of
from quiz.problems.asking import read_choice
from quiz.problems.feedback import build_feedback


def _own_steps(request: UserRequest, round_id: int) -> QuerySet[Step]:
    steps = Step.objects.filter(round=round_id, round__learner=request.user)
    return steps.select_related("round", "question", "problem", "answer__prediction")


@never_cache
@login_required
def round_page(request: UserRequest, round_id: int) -> HttpResponse:
    """The next open question, or the result once there is none."""
    round_ = get_object_or_404(request.user.rounds, pk=round_id)
    if open_step := round_.steps.filter(answer=None).order_by("number").first():
        return redirect(open_step)
    steps = list(_own_steps(request, round_id).order_by("number"))
    differed = [step for step in steps if step.answer.choice != step.answer.prediction.choice]
    context = {
        "round": round_,
        "score": score_of(step.answer for step in steps),
        "repeats": sum(not step.answer.is_first for step in steps),
        "differed": differed,
        "both_wrong": [step for step in steps if not step.answer.correct and step not in differed],
    }
    return render(request, "practice/result.html", context)


@never_cache
@login_required
def step_page(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    step = get_object_or_404(_own_steps(request, round_id), number=number)
    answer = getattr(step, "answer", None)
    context: dict[str, Any] = {"step": step}
    if request.method == "POST":
        try:
            choice = read_choice(step.question.shape, request.POST)
        except ValidationError as error:
            context |= {"error": error.message, "typed": request.POST.getlist("typed")}
        else:
            answer = answer or record_answer(step, request.user, choice, timezone.now())
            if not request.htmx:
                return redirect(step)
    marks = list(step.round.steps.order_by("number").values_list("answer__correct", "answer__system_correct"))
    answered = [mark for mark in marks if mark[0] is not None]
    context |= {"marks": marks, "score": Score(len(answered), *map(sum, zip(*answered, strict=True)))}
    if answer is None:
        return render(request, "practice/question.html", context)
    answer.learner = request.user
    context |= {
        "feedback": build_feedback(step.question.shape, step.key, answer.choice, answer.prediction),
        "others": other_learners(answer),
        "reasons": Report.Reason.choices,
    }
    return render(request, "practice/answered.html", context)


@require_POST
@login_required
def report(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    step = get_object_or_404(_own_steps(request, round_id), number=number)
    form = ReportForm(request.POST)
    if form.is_valid():
        details = {"problem": step.problem, "is_resolved": False, **form.cleaned_data}
        Report.objects.update_or_create(learner=request.user, question=step.question, defaults=details)
    return render(request, "practice/reported.html", {"step": step, "form": form})
