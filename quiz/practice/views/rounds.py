from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quiz.accounts.access import UserRequest
from quiz.practice.forms import ReportForm
from quiz.practice.models import Report, Step
from quiz.practice.rounds import record_answer
from quiz.practice.scores import Score, other_learners, score_of
from quiz.prepared import prepared
from quiz.problems.feedback import build_feedback


@prepared
def _steps(learner_id: int, round_id: int, numbers: list[int]) -> QuerySet[Step]:
    steps = Step.objects.filter(round=round_id, round__learner=learner_id, number__in=numbers)
    # The question is what was shown; reading the problem's JSON too would be wasted.
    unused = ("content", "key", "random_distractors", "also_accepted", "edited_fields")
    steps = steps.defer(*(f"problem__{field}" for field in unused))
    return steps.select_related("round", "question", "problem", "answer__prediction").order_by("number")


@prepared
def _marks(learner_id: int, round_id: int) -> QuerySet[Step, tuple[bool | None, bool | None]]:
    """For each step, whether the learner and the system were right; None while it is open."""
    steps = Step.objects.filter(round=round_id, round__learner=learner_id)
    return steps.order_by("number").values_list("answer__correct", "answer__system_correct")


def _own_step(request: UserRequest, round_id: int, number: int) -> Step:
    for step in _steps(request.user.pk, round_id, [number]):
        return step
    raise Http404


def _open_step_url(round_id: int, marks: list[tuple[bool | None, bool | None]]) -> str | None:
    is_open = [correct is None for correct, _ in marks]
    return reverse("practice:step", args=[round_id, is_open.index(True) + 1]) if any(is_open) else None


@never_cache
@login_required
def round_page(request: UserRequest, round_id: int) -> HttpResponse:
    """The next open question, or the result once there is none."""
    marks = _marks(request.user.pk, round_id)
    if not marks:
        raise Http404
    if url := _open_step_url(round_id, marks):
        return HttpResponseRedirect(url)
    steps = _steps(request.user.pk, round_id, list(range(1, len(marks) + 1)))
    differed = [step for step in steps if step.answer.choice != step.answer.prediction.choice]
    context = {
        "round": steps[0].round,
        "score": score_of(step.answer for step in steps),
        "repeats": sum(not step.answer.is_first for step in steps),
        "differed": differed,
        "both_wrong": [step for step in steps if not step.answer.correct and step not in differed],
    }
    return render(request, "practice/result.html", context)


@never_cache
@login_required
def step_page(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    step = _own_step(request, round_id, number)
    answer = getattr(step, "answer", None)
    context: dict[str, Any] = {"step": step}
    if request.method == "POST":
        try:
            choice = step.question.form.read_choice(request.POST)
        except ValidationError as error:
            context |= {"error": error.message, "typed": request.POST.getlist("typed")}
        else:
            answer = answer or record_answer(step, request.user, choice, timezone.now())
            if not request.htmx:
                return redirect(step)
    marks = _marks(request.user.pk, round_id)
    answered = [mark for mark in marks if mark[0] is not None]
    context |= {"marks": marks, "score": Score(len(answered), *map(sum, zip(*answered, strict=True)))}
    if answer is None:
        return render(request, "practice/question.html", context)
    context |= {
        "feedback": build_feedback(step.question.shape, step.key, answer.choice, answer.prediction),
        "others": other_learners(answer),
        "onward": _open_step_url(round_id, marks) or step.round.get_absolute_url(),
        "reasons": Report.Reason.choices,
    }
    return render(request, "practice/answered.html", context)


@require_POST
@login_required
def report(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    step = _own_step(request, round_id, number)
    form = ReportForm(request.POST)
    if form.is_valid():
        details = {"problem": step.problem, "is_resolved": False, **form.cleaned_data}
        Report.objects.update_or_create(learner=request.user, question=step.question, defaults=details)
    return render(request, "practice/reported.html", {"step": step, "form": form})
