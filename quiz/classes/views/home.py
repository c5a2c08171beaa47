from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quiz.accounts.access import Request, UserRequest, current_user, teacher_required
from quiz.classes.forms import NewClassForm
from quiz.classes.members import check_class_name, may_start_classes, start_class
from quiz.classes.models import Assignment
from quiz.classes.results import results_of


@never_cache
def home(request: Request, form: NewClassForm | None = None) -> HttpResponse:
    """The way in for pupils and teachers alike."""
    user, now = current_user(request), timezone.now()
    if user is None or user.is_guest:
        return render(request, "classes/welcome.html")
    given = Assignment.objects.filter(classroom__members__pupil=user).select_related("classroom")
    results = results_of(user, list(given.order_by("-opens_at", "-pk")), now)
    to_do = [result for result in results if result.is_to_do(now)]
    waiting = {result.assignment.pk for result in to_do}
    context: dict[str, Any] = {
        "now": now,
        "memberships": user.memberships.select_related("classroom"),
        "to_do": sorted(
            to_do, key=lambda r: (r.assignment.deadline is None, r.assignment.closes_at(r.allowance))
        ),
        "past": [result for result in results if result.assignment.pk not in waiting],
        "teaches": may_start_classes(user),
        "classrooms": user.classrooms.annotate(size=Count("members")).order_by("-pk"),
        "form": form or NewClassForm(),
    }
    return render(request, "classes/home.html", context)


@require_POST
@teacher_required
def new_class(request: UserRequest) -> HttpResponse:
    if not may_start_classes(request.user):
        raise PermissionDenied(_("A pupil’s account cannot start a class. Create an account of your own."))
    form = NewClassForm(request.POST)
    if form.is_valid():
        try:
            check_class_name(request.user.classrooms.all(), form.cleaned_data["name"])
            classroom = start_class(request.user, form.cleaned_data["name"])
        except ValidationError as error:
            form.add_error("name", error)
        else:
            set_id = form.cleaned_data["set"]
            return redirect("classes:assign", set_id) if set_id else redirect(classroom)
    return home(request, form)
