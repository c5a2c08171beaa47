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
from quiz.accounts.models import User
from quiz.practice.days import DAY, in_learners_time_zone, start_of_day, streak
from quiz.practice.disputes import dispute, may_dispute
from quiz.practice.forms import ReportForm
from quiz.practice.models import Report, Round, Source, Step
from quiz.practice.placement import level_for
from quiz.practice.review import due_memories
from quiz.practice.rounds import record_answer
from quiz.practice.scores import Score, compared_score, other_learners, points_in_sql, score_of
from quiz.practice.study_lists import entries_in_order, level_slug, study_lists
from quiz.practice.today import lesson_for
from quiz.prepared import prepared
from quiz.problems.feedback import build_feedback
from quiz.problems.keys import NO_CHOICE, Choice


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
    system_choice: Choice | None


@prepared
def _mark_rows(learner_id: int, round_id: int) -> QuerySet[Step, Any]:
    steps = Step.objects.filter(round=round_id, round__learner=learner_id).order_by("number")
    return steps.values_list("answer__is_disputed", *points_in_sql("answer__"), "answer__prediction__choice")


def _marks(learner_id: int, round_id: int) -> list[_Mark]:
    return [_Mark(*row) for row in _mark_rows(learner_id, round_id)]


def _running_score(marks: list[_Mark]) -> Score:
    """Without the questions that the system has no way to answer."""
    counted = (m for m in marks if m.is_disputed is False and m.system_choice != NO_CHOICE)
    return Score(*map(sum, zip(*((m.points, m.mine, m.its) for m in counted), strict=True)))


def _own_step(request: UserRequest, round_id: int, number: int) -> Step:
    for step in _steps(request.user.pk, round_id, [number]):
        return step
    raise Http404


def _open_step_url(round_id: int, marks: list[_Mark]) -> str | None:
    is_open = [mark.mine is None for mark in marks]
    return reverse("practice:step", args=[round_id, is_open.index(True) + 1]) if any(is_open) else None


@never_cache
@login_required
@in_learners_time_zone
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
    return render(request, "practice/result.html", context | _what_follows(request.user, steps[0].round))


def _what_follows(learner: User, round_: Round) -> dict[str, Any]:
    now = timezone.now()
    if round_.source == Source.PLACEMENT:
        level = level_for(round_.steps.filter(answer__correct=True).count())
        return {"placed": study_lists(learner)[level_slug(level)]}
    if round_.source == Source.TODAY:
        return {
            "lesson": lesson_for(learner, now),
            "taught": entries_in_order(round_.cards),
            "streak": streak(learner, now),
            "due_tomorrow": due_memories(learner, start_of_day(now) + 2 * DAY).count(),
        }
    return {}


@idempotent
@never_cache
@login_required
def step_page(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    step = _own_step(request, round_id, number)
    answer = getattr(step, "answer", None)
    if answer is None and step.round.source == Source.MOCK:
        return redirect("practice:paper_question", round_id, number)
    if answer is None and request.method == "GET" and (card := step.round.card_url_before(number)):
        return HttpResponseRedirect(card)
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
    context |= {"marks": marks, "done": done, "score": _running_score(marks)}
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
