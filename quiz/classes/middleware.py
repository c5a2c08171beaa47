from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from quiz.accounts.access import current_user
from quiz.classes.attempts import running_exam, unnoted_attempts
from quiz.classes.notebook import note_attempt

# Any other area, a new one too, is closed to a pupil who is sitting an exam.
ALWAYS_OPEN = {"", "accounts", "admin"}


class ExamConditions(MiddlewareMixin):
    """Keeps a pupil in their running exam, and brings released results to their notebook.

    Exams end and results are released by the clock, so the pupil's next request is what notices.
    """

    def process_view(
        self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        route = request.resolver_match
        if route is None or route.namespace in ALWAYS_OPEN:
            return None
        pupil, now = current_user(request), timezone.now()
        if pupil is None or pupil.is_guest:
            return None
        attempts = unnoted_attempts(pupil)
        for attempt in attempts:
            if not attempt.assignment.is_sealed(now):
                note_attempt(attempt, now)
        exam = running_exam(attempts, now)
        if exam is None or route.view_name == "classes:home" or kwargs.get("assignment_id") == exam.pk:
            return None
        return render(request, "classes/sitting.html", {"assignment": exam}, status=403)
