import re
import uuid
from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from quiz.accounts.access import UserRequest, teacher_required
from quiz.classes.forms import IssueForm, RosterForm
from quiz.classes.logins import AlreadyIssued, issue_logins, reset_passwords, resettable_members
from quiz.classes.models import Classroom
from quiz.classes.views.lookups import taught_class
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
                return slips_page(request, classroom, issue_logins(classroom, **chosen.cleaned_data))
        except ValidationError as error:
            chosen.add_error(None, error)
        except AlreadyIssued:
            messages.info(
                request, _("These accounts were already made. If you lack their slips, print new ones.")
            )
            return redirect(classroom)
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
    return slips_page(request, classroom, reset_passwords(list(unused)))


def _preview(classroom: Classroom, names: list[str]) -> list[dict[str, Any]]:
    """A name that the class already has is taken for the same pupil, as when a list is pasted again."""
    present = Counter(
        re.sub(r" \(\d+\)$", "", name) for name in classroom.members.values_list("name", flat=True)
    )
    seen: Counter[str] = Counter()
    rows = []
    for name in names:
        seen[name] += 1
        rows.append({"name": name, "is_present": seen[name] <= present[name], "is_repeat": seen[name] > 1})
    return rows
