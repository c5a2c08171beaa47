"""Pages for requests that fail before or outside a view. They need neither a user nor the database."""

import logging
import sys

from django.conf import settings
from django.contrib.sessions.exceptions import SessionInterrupted
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from chengyu_site.storage_faults import Fault, fault_behind

logger = logging.getLogger(__name__)


def plain_page(title: str, reason: str, status: int) -> HttpResponse:
    return HttpResponse(render_to_string("500.html", {"title": title, "reason": reason}), status=status)


def refused(reason: str, status: int = 400) -> HttpResponse:
    return plain_page(_("The request was refused"), reason, status)


def too_large(limit: int) -> HttpResponse:
    reason = _("What you sent is larger than %(limit)d MB. Go back and send it in parts.")
    return refused(reason % {"limit": limit // 2**20}, 413)


def overtaken() -> HttpResponse:
    reason = _("You logged in or out while this was on its way, so it was not saved. Reload the page.")
    return refused(reason, 409)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django reports a session that it could not save as a bad request.
    if fault_behind(exception):
        return server_error(request)
    if isinstance(exception, SessionInterrupted):
        return overtaken()
    if isinstance(exception, DisallowedHost):
        return refused(_("The site does not answer to this name. Its operator can add it to CHENGYU_HOSTS."))
    if isinstance(exception, RequestDataTooBig):
        return too_large(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    return refused(_("The server could not read what you sent. Go back, reload the page and try again."))


def server_error(request: HttpRequest) -> HttpResponse:
    fault = fault_behind(sys.exception())
    if fault is None:
        return defaults.server_error(request)
    logger.error(fault.value)
    if fault in (Fault.FULL, Fault.UNWRITABLE):
        reason = _(
            "The server’s disk is full or cannot be written, so this was not saved. "
            "Tell the site’s operator; your earlier answers are safe."
        )
        return plain_page(_("Server error"), reason, 507)
    reason = _("The database is not available. Try again in a moment, or tell the site’s operator.")
    return plain_page(_("Server error"), reason, 503)
