import uuid

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quiz.accounts.access import UserRequest, teacher_required
from quiz.classes.clashes import clashes_of
from quiz.classes.forms import ExplanationForm, KeyForm
from quiz.classes.models import Assignment, Item
from quiz.classes.regrading import accept_typed, correct_key, explain
from quiz.classes.reports import assignment_report
from quiz.classes.results import marked_items, results_of
from quiz.classes.spreadsheets import answers_file
from quiz.classes.system_answers import feedback_for
from quiz.classes.views.lookups import numbered_item, taught_assignment
from quiz.classes.views.responses import excel_download
from quiz.problems.keys import comparable


@never_cache
@teacher_required
def report(request: UserRequest, assignment_id: int) -> HttpResponse:
    assignment, now = taught_assignment(request, assignment_id), timezone.now()
    whole = assignment_report(assignment, now)
    context = {
        "assignment": assignment,
        "report": whole,
        "clashes": clashes_of(assignment, whole.items, now),
        "form_token": uuid.uuid4(),
        "now": now,
    }
    return render(request, "classes/report.html", context)


@never_cache
@teacher_required
def download(request: UserRequest, assignment_id: int) -> FileResponse:
    assignment = taught_assignment(request, assignment_id)
    return excel_download(answers_file(assignment_report(assignment, timezone.now())), assignment.title)


@never_cache
@teacher_required
def item(request: UserRequest, assignment_id: int, number: int) -> HttpResponse:
    """Who chose what, the system's attention, and the form that corrects the key."""
    assignment = taught_assignment(request, assignment_id)
    shown = numbered_item(assignment, number)
    form = KeyForm(request.POST if request.method == "POST" else None, shown)
    if form.is_valid():
        try:
            _announce(request, correct_key(shown, form.key()))
            return redirect(shown)
        except ValidationError as error:
            form.add_error(None, error)
    explanation_form = ExplanationForm(None, shown, shown.is_explanation_outdated)
    return _item_page(request, assignment, shown, form, explanation_form)


@require_POST
@teacher_required
def explanation(request: UserRequest, assignment_id: int, number: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    shown = numbered_item(assignment, number)
    form = ExplanationForm(request.POST, shown)
    if not form.is_valid():
        return _item_page(request, assignment, shown, KeyForm(None, shown), form)
    explain(shown, **form.cleaned_data)
    messages.success(request, _("The explanation is saved."))
    return redirect(shown)


@require_POST
@teacher_required
def accept(request: UserRequest, assignment_id: int, number: int) -> HttpResponse:
    shown = numbered_item(taught_assignment(request, assignment_id), number)
    response_id = request.POST.get("response", "")
    if shown.question.shape.choice_count or not response_id.isdecimal() or len(response_id) > 18:
        raise Http404
    typed, only = get_object_or_404(shown.responses, pk=response_id).choice, request.POST.get("blank")
    wanted = [comparable(text) if only in (None, str(blank)) else "" for blank, text in enumerate(typed, 1)]
    try:
        _announce(request, accept_typed(shown, wanted))
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect(shown)


@never_cache
@teacher_required
def paper(request: UserRequest, assignment_id: int, member_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    member = get_object_or_404(assignment.classroom.members, pk=member_id)
    context = {
        "assignment": assignment,
        "member": member,
        "rows": marked_items(get_object_or_404(assignment.attempts.counted(), pupil=member.pupil_id)),
        "result": results_of(member.pupil, [assignment], timezone.now())[0],
    }
    return render(request, "classes/paper.html", context)


@never_cache
@teacher_required
def projector(request: UserRequest, assignment_id: int, number: int) -> HttpResponse:
    """One question in large type, then its answer. No pupil is named."""
    assignment, now = taught_assignment(request, assignment_id), timezone.now()
    shown = numbered_item(assignment, number)
    context = {"assignment": assignment, "item": shown, "now": now, "is_revealed": "answer" in request.GET}
    if context["is_revealed"]:
        context["feedback"] = feedback_for(assignment, shown, None)
        context["on_item"] = assignment_report(assignment, now).on(shown)
    return render(request, "classes/projector.html", context)


def _item_page(
    request: UserRequest,
    assignment: Assignment,
    shown: Item,
    form: KeyForm,
    explanation_form: ExplanationForm,
) -> HttpResponse:
    context = {
        "assignment": assignment,
        "item": shown,
        "form": form,
        "explanation_form": explanation_form,
        "feedback": feedback_for(assignment, shown, None),
        "on_item": assignment_report(assignment, timezone.now()).on(shown),
    }
    return render(request, "classes/item.html", context)


def _announce(request: UserRequest, changed: int) -> None:
    message = _("Everyone has been regraded, the system too. Pupils whose mark changed: %(count)d.")
    messages.success(request, message % {"count": changed})
