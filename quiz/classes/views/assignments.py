from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from quiz.accounts.access import UserRequest, idempotent, teacher_required
from quiz.classes.assigning import change_assignment, check_assignable, release_results, set_assignment
from quiz.classes.clashes import clashing_exams, clashing_homework
from quiz.classes.deleting import delete_assignment
from quiz.classes.follow_up import set_follow_up
from quiz.classes.forms import WeightsForm
from quiz.classes.limits import MAX_FOLLOW_UP
from quiz.classes.models import Assignment
from quiz.classes.regrading import set_weights
from quiz.classes.schedule_forms import EXAM_FIELDS, AssignForm, ChangeForm
from quiz.classes.system_answers import let_system_answer
from quiz.classes.views.lookups import sent_token, taught_assignment
from quiz.classes.views.responses import confirmation
from quiz.sets.queries import problems_in, visible_sets
from quiz.system.consultations import check_not_withheld


@never_cache
@teacher_required
def assign(request: UserRequest, set_id: int) -> HttpResponse:
    problem_set = get_object_or_404(visible_sets(request.user), pk=set_id)
    problems = problems_in(problem_set)
    if problem_set.owner_id != request.user.pk:
        # The report would show the keys of a shared set that someone else's exam is using.
        check_not_withheld(request.user, [problem.shape for problem in problems])
    initial = {"title": problem_set.title, "classroom": request.GET.get("class")}
    now = timezone.now()
    form = AssignForm(request.POST if request.method == "POST" else None, now, request.user, initial)
    context: dict[str, Any] = {
        "problem_set": problem_set,
        "size": len(problems),
        "form": form,
        "exam_fields": EXAM_FIELDS,
        "has_classes": request.user.classrooms.exists(),
    }
    try:
        check_assignable(problems)
        if form.is_valid():
            assignment = set_assignment(Assignment(problem_set=problem_set, **form.cleaned_data), problems)
            let_system_answer(assignment)
            return redirect("classes:report", assignment.pk)
    except ValidationError as error:
        context["faults"] = error.messages
    forms = [problem.form for problem in problems]
    context["homework"] = clashing_homework(request.user.pk, forms, now)
    context["exams"] = clashing_exams(request.user.pk, forms, now)
    return render(request, "classes/assign.html", context)


@teacher_required
def change(request: UserRequest, assignment_id: int) -> HttpResponse:
    assignment, now = taught_assignment(request, assignment_id), timezone.now()
    form = ChangeForm(request.POST if request.method == "POST" else None, now, assignment)
    if form.is_valid():
        reopens = form.cleaned_data.pop("reopens", False)
        try:
            change_assignment(assignment, form.cleaned_data, now, reopens)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            if "deadline" in request.POST and "deadline" not in form.fields:
                messages.warning(
                    request, _("The results are released, so the exam’s times can no longer change.")
                )
            return redirect("classes:report", assignment.pk)
    with timezone.override(assignment.time_zone):
        return render(request, "classes/change.html", {"assignment": assignment, "form": form})


@teacher_required
def weights(request: UserRequest, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    items = list(assignment.items.select_related("question"))
    form = WeightsForm(request.POST if request.method == "POST" else None, items)
    if form.is_valid():
        set_weights(assignment, form.weights(), form.by_blank())
        messages.success(
            request, _("Every score is now out of %(marks)d.") % {"marks": assignment.full_marks}
        )
        return redirect("classes:report", assignment.pk)
    return render(request, "classes/weights.html", {"assignment": assignment, "form": form})


@require_POST
@teacher_required
def follow_up(request: UserRequest, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    try:
        made, lacking = set_follow_up(assignment, sent_token(request), timezone.now())
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("classes:report", assignment.pk)
    messages.success(request, _("The follow-up is open to the class."))
    if lacking:
        message = _("No other sentence was found for: %(idioms)s")
        messages.warning(request, message % {"idioms": "、".join(lacking[:MAX_FOLLOW_UP])})
    let_system_answer(made)
    return redirect("classes:report", made.pk)


@teacher_required
def release(request: UserRequest, assignment_id: int) -> HttpResponse:
    assignment, now = taught_assignment(request, assignment_id), timezone.now()
    report = reverse("classes:report", args=[assignment.pk])
    if request.method != "POST":
        effect = _(
            "Pupils see their marks, the key and the system’s answers. The exam ends for good, "
            "also for those who are still writing or have not started."
        )
        question = _("Release the results of %(title)s?") % {"title": assignment}
        return confirmation(request, question, effect, _("Release the results"), report)
    release_results(assignment, now)
    return redirect(report)


@teacher_required
def delete(request: UserRequest, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    if request.method != "POST":
        question = _("Delete the assignment %(title)s?") % {"title": assignment}
        effect = _("The pupils’ answers to it are deleted. The problem set stays.")
        if assignment.is_sealed(timezone.now()):
            effect += " " + _("Its results are not released, so its mistakes reach no notebook.")
        report = reverse("classes:report", args=[assignment.pk])
        return confirmation(request, question, effect, _("Delete the assignment"), report)
    delete_assignment(assignment)
    return redirect(assignment.classroom)


@idempotent
@require_POST
@teacher_required
def system_progress(request: UserRequest, assignment_id: int) -> HttpResponse:
    """Let the system answer some more. With htmx the reply asks again, until it is done or refuses."""
    assignment = taught_assignment(request, assignment_id)
    reason = let_system_answer(assignment)
    if not request.htmx:
        if reason:
            messages.warning(request, reason)
        return redirect("classes:report", assignment.pk)
    done = assignment.items.exclude(prediction=None).count()
    if done == assignment.question_count:
        return HttpResponseClientRefresh()
    context = {"assignment": assignment, "done": done, "reason": reason}
    return render(request, "classes/system_progress.html", context)
