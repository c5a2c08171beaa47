"""A form that is sent twice runs once, and both get its reply.

Django masks the CSRF token anew for every page, so the same token with the same fields is the same form.
"""

import hashlib
import json
import logging
import secrets
import time
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH

from chengyu_site.database.locks import exclusive
from quiz.accounts.receipts import Submission
from quiz.idioms.display import Handler

logger = logging.getLogger(__name__)

TOKEN_FIELD = "csrfmiddlewaretoken"
# Each reply changes it, so it tells whether a browser got the reply, and whether it has sent another form.
REPLY_COOKIE = "reply"
BROWSER_COOKIES = (settings.CSRF_COOKIE_NAME, REPLY_COOKIE)
# Later than this, whoever got the reply and sends the form again means it, as in starting another quiz.
DOUBLE_TAP_SECONDS = 15


@dataclass(frozen=True)
class Reply:
    response: HttpResponse
    made_at: float
    # The browser's cookies. No other browser is given the reply, since it may log one in.
    before: dict[str, str | None]
    after: dict[str, str | None]

    def is_due_to(self, request: HttpRequest, arrived_at: float) -> bool:
        browser, age = _browser(request), arrived_at - self.made_at
        if len(request.POST.get(TOKEN_FIELD, "")) != CSRF_TOKEN_LENGTH:
            # A script's token is the same for all its forms, so only an overlap shows a repeat.
            return browser == self.before and age < 0
        return browser == self.before or (browser == self.after and age < DOUBLE_TAP_SECONDS)


class OncePerForm:
    """It stands before the session's middleware, whose cookie belongs to the reply, and before the CSRF
    check, which a repeated login would fail."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        request.submission = request.earlier_response = None
        with ExitStack() as request.locks:
            response = self.get_response(request)
            # What failed may be tried again.
            if request.submission and response.status_code < 400 and not response.streaming:
                _keep(request.submission, request, response)
        return request.earlier_response or response

    def process_view(self, request: Any, view: object, args: object, kwargs: object) -> HttpResponse | None:
        if request.method != "POST" or getattr(view, "is_idempotent", False):
            return None
        if settings.CSRF_COOKIE_NAME not in request.COOKIES:
            return None
        submission, arrived_at = Submission(_content(request)), time.time()
        request.locks.enter_context(exclusive(submission.fingerprint))
        reply = submission.kept_reply()
        if reply and reply.is_due_to(request, arrived_at):
            request.earlier_response = reply.response
            # A stand-in, since the inner middleware would change the cookies of the real one.
            return HttpResponse()
        request.submission = submission
        return None


def _keep(submission: Submission, request: HttpRequest, response: HttpResponse) -> None:
    response.set_cookie(
        REPLY_COOKIE, secrets.token_hex(8), secure=settings.BEHIND_HTTPS, httponly=True, samesite="Lax"
    )
    before = _browser(request)
    after = before | {name: response.cookies[name].value for name in before if name in response.cookies}
    try:
        submission.keep_reply(Reply(response, time.time(), before, after))
    except Error as error:
        # The form's own work is done, and its sender must hear so.
        logger.warning("The reply to a form could not be kept: %s", error)


def _browser(request: HttpRequest) -> dict[str, str | None]:
    return {name: request.COOKIES.get(name) for name in BROWSER_COOKIES}


def _content(request: Any) -> str:
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append([name, upload.name, hashlib.file_digest(upload.file, "sha256").hexdigest()])
            upload.seek(0)
    headers = [request.headers.get(name) for name in ("X-CSRFToken", "HX-Request")]
    return json.dumps([request.get_full_path(), headers, list(request.POST.lists()), files])
