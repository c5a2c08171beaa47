from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quiz.accounts.access import UserRequest, idempotent
from quiz.practice.disputes import dispute, may_dispute
from quiz.practice.forms import ReportForm
from quiz.practice.models import Answer, Report, Source, Step
from quiz.practice.rounds import record_answer
from quiz.practice.scores import Score, compared_score, other_learners, points_in_sql, score_of
from quiz.prepared import prepared
from quiz.problems.feedback import build_feedback


@prepared
def _steps(learner_id: int, round_id: int, numbers: list[int]) -> QuerySet[Step]:
    steps = Step.objects.filter(round=round_id, round__learner=learner_id, number__in=numbers)
    steps = steps.defer("problem__random_distractors", "problem__also_accepted", "problem__edited_fields")
    return steps.select_related("round", "question", "problem", "answer__prediction").order_by("number")


class _Mark(NamedTuple):
    """A step's answer, if it has one, as far as the running score needs it."""

    is_disputed: bool | None
    points: int
    mine: int | None
    its: int | None


@prepared
def _mark_rows(learner_id: int, round_id: int) -> QuerySet[Step, Any]:
    steps = Step.objects.filter(round=round_id, round__learner=learner_id).order_by("number")
    return steps.values_list("answer__is_disputed", *points_in_sql("answer__"))


def _marks(learner_id: int, round_id: int) -> list[_Mark]:
    return [_Mark(*row) for row in _mark_rows(learner_id, round_id)]


def _running_score(step: Step, marks: list[_Mark]) -> Score:
    if step.round.source in (Source.BANK, Source.LIST):
        return Score(*map(sum, zip(*(mark[1:] for mark in marks if mark.is_disputed is False), strict=True)))
    # Other rounds may hold questions that the system has no way to answer.
    return compared_score(Answer.objects.filter(step__round=step.round_id).select_related("prediction"))


def _own_step(request: UserRequest, round_id: int, number: int) -> Step:
    for step in _steps(request.user.pk, round_id, [number]):
        return step
    raise Http404


def _open_step_url(round_id: int, marks: list[_Mark]) -> str | None:
    is_open = [mark.mine is None for mark in marks]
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
    if steps[0].round.source == Source.MOCK:
        return redirect("practice:paper", round_id)
    answers = [step.answer for step in steps]
    counted = [step for step in steps if not step.answer.is_disputed]
    compared = [step for step in counted if not step.answer.prediction.abstains]
    differed = [
        step
        for step in compared
        if not step.question.form.agree(step.answer.choice, step.answer.prediction.choice)
    ]
    context = {
        "round": steps[0].round,
        "score": score_of(answers),
        "compared": compared_score(answers),
        "disputed": len(steps) - len(counted),
        "repeats": sum(step.is_from_bank and not step.answer.is_first for step in steps),
        "missed_alone": [step for step in counted if not step.answer.correct and step not in compared],
        "differed": differed,
        "both_wrong": [step for step in compared if not step.answer.correct and step not in differed],
    }
    return render(request, "practice/result.html", context)


@idempotent
@never_cache
@login_required
def step_page(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    step = _own_step(request, round_id, number)
    answer = getattr(step, "answer", None)
    if answer is None and step.round.source == Source.MOCK:
        return redirect("practice:paper_question", round_id, number)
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
    done = sum(mark.mine is not None for mark in marks)
    context |= {"marks": marks, "done": done, "score": _running_score(step, marks)}
    if answer is None:
        return render(request, "practice/question.html", context)
    feedback = build_feedback(step.question.shape, step.key, answer.choice, answer.prediction, step.reasons)
    feedback.translation = step.explained_by.translation if step.explained_by else ""
    context |= {
        "feedback": feedback,
        "may_dispute": may_dispute(answer),
        "others": other_learners(answer),
        "onward": _open_step_url(round_id, marks) or step.round.get_absolute_url(),
        "reasons": Report.Reason.choices,
    }
    return render(request, "practice/answered.html", context)


@require_POST
@login_required
def mine_fits(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    step = _own_step(request, round_id, number)
    if hasattr(step, "answer"):
        dispute(step.answer)
    return redirect(step)


@require_POST
@login_required
def report(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    step = _own_step(request, round_id, number)
    form = ReportForm(request.POST)
    if form.is_valid():
        details = {"problem": step.problem, "is_resolved": False, **form.cleaned_data}
        Report.objects.update_or_create(learner=request.user, question=step.question, defaults=details)
    return render(request, "practice/reported.html", {"step": step, "form": form})
