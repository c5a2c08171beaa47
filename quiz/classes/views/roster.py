import uuid
from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from quiz.accounts.access import UserRequest, teacher_required
from quiz.classes.forms import IssueForm, RosterForm
from quiz.classes.logins import AlreadyIssued, enrol_roster, reset_passwords, resettable_members, slips_of
from quiz.classes.members import name_key, returning_pupils
from quiz.classes.models import Classroom, Member
from quiz.classes.views.lookups import sent_token, taught_class
from quiz.classes.views.responses import confirmation, slips_page


@never_cache
@teacher_required
def roster(request: UserRequest, classroom_id: int) -> HttpResponse:
    """Paste names, check them, and get the slips."""
    classroom = taught_class(request, classroom_id)
    form = RosterForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"classroom": classroom, "form": form, "form_token": uuid.uuid4()}
    if "issue" in request.POST:
        chosen = IssueForm(request.POST)
        try:
            if chosen.is_valid():
                return _enrol(request, classroom, **chosen.cleaned_data)
        except ValidationError as error:
            chosen.add_error(None, error)
        context["errors"] = [error for errors in chosen.errors.values() for error in errors]
    if form.is_valid():
        found = form.cleaned_data["roster"]
        context |= {"preview": _preview(classroom, found.names), "left_out": found.left_out}
    return render(request, "classes/roster.html", context)


@never_cache
@teacher_required
def new_slips(request: UserRequest, classroom_id: int) -> HttpResponse:
    classroom = taught_class(request, classroom_id)
    if request.method != "POST":
        effect = _(
            "Each pupil who has never logged in gets a new password, and their old slip stops working."
        )
        return confirmation(
            request, _("Print new slips?"), effect, _("Make new slips"), classroom.get_absolute_url()
        )
    unused = resettable_members(classroom).filter(pupil__last_login=None)
    return reset_once(request, classroom, list(unused))


@never_cache
@teacher_required
def slips(request: UserRequest, classroom_id: int, token: str) -> HttpResponse:
    classroom = taught_class(request, classroom_id)
    try:
        batch = uuid.UUID(token)
    except ValueError as error:
        raise Http404 from error
    return slips_page(request, classroom, slips_of(classroom, batch, timezone.now()))


def reset_once(request: UserRequest, classroom: Classroom, members: list[Member]) -> HttpResponse:
    token = sent_token(request)
    if not slips_of(classroom, token, timezone.now()):
        reset_passwords(members, token)
    return redirect("classes:slips", classroom.pk, token)


def _enrol(
    request: UserRequest, classroom: Classroom, names: list[str], namesakes: list[str], form_token: uuid.UUID
) -> HttpResponse:
    try:
        back = enrol_roster(classroom, names, namesakes, form_token)
    except AlreadyIssued:
        back = []
    if back:
        message = _("Back in the class with their results and their old logins: %(names)s")
        messages.info(request, message % {"names": "、".join(f"{m.name} ({m.pupil.username})" for m in back)})
    return (
        redirect(classroom)
        if len(back) == len(names)
        else redirect("classes:slips", classroom.pk, form_token)
    )


def _preview(classroom: Classroom, names: list[str]) -> list[dict[str, Any]]:
    """A name that the class already has is taken for the same pupil, as when a list is pasted again."""
    present = Counter(map(name_key, classroom.members.values_list("name", flat=True)))
    seen: Counter[str] = Counter()
    rows: list[dict[str, Any]] = []
    for name in names:
        key = name_key(name)
        seen[key] += 1
        rows.append({"name": name, "is_present": seen[key] <= present[key], "is_repeat": seen[key] > 1})
    absent = [row for row in rows if not row["is_present"]]
    for index, former in returning_pupils(classroom, [row["name"] for row in absent]).items():
        absent[index]["former"] = former
    return rows
