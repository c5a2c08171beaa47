import logging
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from quiz.accounts.access import current_user
from quiz.classes.attempts import running_exam, unnoted_attempts
from quiz.classes.models import Assignment, Classroom, FormerMember
from quiz.classes.notebook import note_attempt

logger = logging.getLogger(__name__)

# Any other area, a new one too, is closed to a pupil who is sitting an exam.
ALWAYS_OPEN = {"", "accounts", "admin"}
# It holds the keys of the pupil's homework, quizzes and games, which the exam may ask again.
CLOSED_ANYWAY = {"accounts:download"}
# How a view fails when what it works on has been deleted, before the request or during it.
MISSING = (Http404, ObjectDoesNotExist, IntegrityError)


class ExamConditions(MiddlewareMixin):
    """Keeps a pupil in their running exam, and brings results that the clock released to their notebook.

    Nothing runs at a deadline, so the pupil's next request is what notices it.
    """

    def process_view(
        self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        route = request.resolver_match
        if route is None or not route.namespace:
            return None
        pupil, now = current_user(request), timezone.now()
        if pupil is None or pupil.is_guest:
            return None
        attempts = unnoted_attempts(pupil)
        try:
            for attempt in attempts:
                if not attempt.is_sealed(now):
                    note_attempt(attempt, now)
        except OperationalError as error:
            # On a full disk pages can still be read, and a later request tries again.
            logger.warning("A notebook could not be brought up to date: %s", error)
        exam = running_exam(attempts, now)
        if exam is None or (route.namespace in ALWAYS_OPEN and route.view_name not in CLOSED_ANYWAY):
            return None
        if route.view_name == "classes:home" or kwargs.get("assignment_id") == exam.pk:
            return None
        return render(request, "classes/sitting.html", {"assignment": exam}, status=403)


class Vanishings(MiddlewareMixin):
    """Says what happened when a class, an assignment or a pupil's place has gone, even in mid-request."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        route = request.resolver_match
        if route is None or route.namespace != "classes":
            return None
        if not isinstance(exception, MISSING) or not (news := _what_has_gone(request, route.kwargs)):
            return None
        if request.headers.get("HX-Request") and "assignment_id" in route.kwargs:
            # In place of a failure that offers to try again.
            return HttpResponseClientRedirect(
                reverse("classes:assignment", args=[route.kwargs["assignment_id"]])
            )
        return render(request, "classes/gone.html", {"heading": news[0], "reason": news[1]}, status=404)


def _what_has_gone(request: HttpRequest, ids: dict[str, Any]) -> tuple[str, str] | None:
    if "classroom_id" in ids and not Classroom.objects.filter(pk=ids["classroom_id"]).exists():
        return _("This class has been deleted"), _("Its assignments and results have gone with it.")
    removed = FormerMember.objects.filter(classroom__teacher=request.user.pk)
    if "member_id" in ids and (former := removed.filter(pk=ids["member_id"]).first()):
        return _("%(name)s has been removed.") % {"name": former}, _(
            "Their results leave your reports, and come back if they join again or you paste their name."
        )
    if "assignment_id" not in ids:
        return None
    if not Assignment.objects.filter(pk=ids["assignment_id"]).exists():
        return _("This assignment has been deleted"), _(
            "The teacher has deleted it or its class, so it takes no more answers."
        )
    if FormerMember.objects.filter(
        pupil=request.user.pk, classroom__assignments=ids["assignment_id"]
    ).exists():
        return _("You are no longer in this class"), _(
            "The teacher has removed you. Your saved answers are kept, and count again if you are added back."
        )
    return None
