import segno
from axes.helpers import get_client_ip_address
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quiz.accounts.access import Request, UserRequest, account_required, teacher_required
from quiz.classes.forms import JoinForm
from quiz.classes.joining import TooManyWrongCodes, class_with_code, plain_code
from quiz.classes.members import add_members
from quiz.classes.models import Classroom, new_join_code
from quiz.classes.views.lookups import taught_class
from quiz.classes.views.responses import is_local


def enter_code(request: Request) -> HttpResponse:
    if code := plain_code(request.GET.get("code", "")):
        return redirect("classes:join", code)
    return render(request, "classes/enter_code.html")


@never_cache
@account_required
def join(request: UserRequest, code: str) -> HttpResponse:
    try:
        classroom = class_with_code(code, request.user, get_client_ip_address(request) or "", timezone.now())
    except TooManyWrongCodes:
        context = {"code": code, "error": _("Too many wrong codes. Try again in ten minutes.")}
        return render(request, "classes/enter_code.html", context, status=429)
    if classroom is None:
        context = {"code": code, "error": _("No class is open under this code. Check it with your teacher.")}
        return render(request, "classes/enter_code.html", context, status=404)
    if classroom.teacher_id == request.user.pk:
        messages.info(request, _("The code works. This is your own class."))
        return redirect(classroom)
    if classroom.members.filter(pupil=request.user).exists():
        return redirect("classes:home")
    form = JoinForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            add_members(classroom, [(request.user, form.cleaned_data["name"])])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("You have joined %(name)s.") % {"name": classroom})
            return redirect("classes:home")
    return render(request, "classes/join.html", {"classroom": classroom, "form": form})


@never_cache
@teacher_required
def invite(request: UserRequest, classroom_id: int) -> HttpResponse:
    classroom = taught_class(request, classroom_id)
    context = {
        "classroom": classroom,
        "link": _join_link(request, classroom),
        "is_local": is_local(request),
    }
    return render(request, "classes/invite.html", context)


@never_cache
@teacher_required
def qr_code(request: UserRequest, classroom_id: int) -> HttpResponse:
    code = segno.make_qr(_join_link(request, taught_class(request, classroom_id)), error="m")
    response = HttpResponse(content_type="image/svg+xml")
    code.save(response, kind="svg", light="white", omitsize=True)  # type: ignore[arg-type]
    return response


@require_POST
@teacher_required
def new_code(request: UserRequest, classroom_id: int) -> HttpResponse:
    classroom = taught_class(request, classroom_id)
    classroom.join_code = new_join_code()
    classroom.save(update_fields=["join_code"])
    messages.info(request, _("The old code, link and QR code no longer work."))
    return redirect("classes:invite", classroom.pk)


def _join_link(request: Request, classroom: Classroom) -> str:
    return request.build_absolute_uri(reverse("classes:join", args=[classroom.join_code]))
