from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from quiz.accounts.access import UserRequest, teacher_required
from quiz.classes.forms import RenameForm
from quiz.classes.logins import resettable_members
from quiz.classes.members import remove_member
from quiz.classes.results import results_of, weak_idioms
from quiz.classes.views.lookups import taught_member
from quiz.classes.views.responses import confirmation
from quiz.classes.views.roster import reset_once


@never_cache
@teacher_required
def pupil(request: UserRequest, member_id: int) -> HttpResponse:
    member = taught_member(request, member_id)
    form = RenameForm(request.POST if request.method == "POST" else None, member)
    if form.is_valid():
        member.name = form.cleaned_data["name"]
        member.save(update_fields=["name"])
        return redirect(member)
    assignments = list(member.classroom.assignments.order_by("-opens_at", "-pk"))
    context = {
        "classroom": member.classroom,
        "member": member,
        "form": form,
        "results": results_of(member.pupil, assignments, timezone.now()),
        "weak_idioms": weak_idioms(member),
        "may_reset": resettable_members(member.classroom).filter(pk=member.pk).exists(),
    }
    return render(request, "classes/pupil.html", context)


@never_cache
@teacher_required
def reset_password(request: UserRequest, member_id: int) -> HttpResponse:
    member = taught_member(request, member_id)
    if not resettable_members(member.classroom).filter(pk=member.pk).exists():
        raise PermissionDenied(_("You can reset only the passwords of accounts that you made."))
    if request.method != "POST":
        question = _("Reset the password of %(name)s?") % {"name": member}
        effect = _("The old password stops working, and the pupil is logged out everywhere.")
        return confirmation(request, question, effect, _("Reset the password"), member.get_absolute_url())
    return reset_once(request, member.classroom, [member])


@teacher_required
def remove(request: UserRequest, member_id: int) -> HttpResponse:
    member = taught_member(request, member_id)
    if request.method != "POST":
        question = _("Remove %(name)s from the class?") % {"name": member}
        effect = _(
            "Their results leave your reports, and come back if they join again or you paste their name."
        )
        return confirmation(request, question, effect, _("Remove from the class"), member.get_absolute_url())
    remove_member(member, timezone.now())
    messages.info(request, _("%(name)s has been removed.") % {"name": member})
    return redirect(member.classroom)
