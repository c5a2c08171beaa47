from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from quiz.accounts.access import UserRequest, teacher_required
from quiz.classes import results
from quiz.classes.deleting import delete_class
from quiz.classes.forms import ClassForm
from quiz.classes.logins import resettable_members
from quiz.classes.spreadsheets import gradebook_file
from quiz.classes.views.lookups import taught_class
from quiz.classes.views.responses import confirmation, excel_download

SETS_OFFERED = 5


@never_cache
@teacher_required
def classroom(request: UserRequest, classroom_id: int) -> HttpResponse:
    taught, now = taught_class(request, classroom_id), timezone.now()
    book = results.gradebook(taught, now)
    finished = [
        sum(line.results[i].score is not None for line in book.lines) for i in range(len(book.assignments))
    ]
    context = {
        "now": now,
        "classroom": taught,
        "lines": book.lines,
        "assignments": list(zip(book.assignments, finished, strict=True))[::-1],
        "sets": request.user.problem_sets.order_by("-pk")[:SETS_OFFERED],
        "has_unused_logins": resettable_members(taught).filter(pupil__last_login=None).exists(),
    }
    return render(request, "classes/classroom.html", context)


@teacher_required
def settings(request: UserRequest, classroom_id: int) -> HttpResponse:
    taught = taught_class(request, classroom_id)
    # A copy, because an invalid form still writes to its instance.
    copy = taught_class(request, classroom_id)
    form = ClassForm(request.POST if request.method == "POST" else None, instance=copy)
    if form.is_valid():
        return redirect(form.save())
    return render(request, "classes/settings.html", {"classroom": taught, "form": form})


@teacher_required
def delete(request: UserRequest, classroom_id: int) -> HttpResponse:
    taught = taught_class(request, classroom_id)
    if request.method != "POST":
        question = _("Delete the class %(name)s?") % {"name": taught}
        effect = _(
            "Its assignments and results are deleted, so download the gradebook first. "
            "Pupils keep the accounts that they have used, but you can no longer reset their passwords."
        )
        return confirmation(request, question, effect, _("Delete the class"), taught.get_absolute_url())
    delete_class(taught)
    messages.info(request, _("The class is deleted."))
    return redirect("classes:home")


@never_cache
@teacher_required
def gradebook(request: UserRequest, classroom_id: int) -> HttpResponse:
    taught = taught_class(request, classroom_id)
    context = {"classroom": taught, "book": results.gradebook(taught, timezone.now())}
    return render(request, "classes/gradebook.html", context)


@never_cache
@teacher_required
def gradebook_download(request: UserRequest, classroom_id: int) -> FileResponse:
    taught = taught_class(request, classroom_id)
    return excel_download(gradebook_file(results.gradebook(taught, timezone.now())), taught.name)
