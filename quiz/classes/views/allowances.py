from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from quiz.accounts.access import UserRequest, teacher_required
from quiz.classes.allowances import allowance_of, grant
from quiz.classes.models import Allowance
from quiz.classes.results import replaced_attempts, results_of
from quiz.classes.schedule_forms import AllowanceForm
from quiz.classes.views.lookups import taught_assignment


@never_cache
@teacher_required
def allowance(request: UserRequest, assignment_id: int, member_id: int) -> HttpResponse:
    assignment, now = taught_assignment(request, assignment_id), timezone.now()
    member = get_object_or_404(assignment.classroom.members, pk=member_id)
    attempt = assignment.attempts.counted().filter(pupil=member.pupil_id).first()
    present = allowance_of(assignment, member.pupil_id) or Allowance(
        assignment=assignment, pupil=member.pupil
    )
    with timezone.override(assignment.time_zone):
        form = AllowanceForm(request.POST if request.method == "POST" else None, now, present, attempt)
        if form.is_valid():
            try:
                grant(form.granted(), now, form.reopens())
            except ValidationError as error:
                form.add_error(None, error)
            else:
                messages.success(request, _("Saved for %(name)s alone.") % {"name": member})
                return redirect("classes:report", assignment.pk)
        context = {
            "assignment": assignment,
            "member": member,
            "attempt": attempt,
            "result": results_of(member.pupil, [assignment], now)[0],
            "replaced": replaced_attempts(assignment, member.pupil_id),
            "form": form,
            "now": now,
        }
        return render(request, "classes/allowance.html", context)
