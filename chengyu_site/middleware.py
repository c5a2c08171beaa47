import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from chengyu_site.error_pages import overtaken, refused, too_large
from chengyu_site.storage_faults import fault_behind
from quiz.accounts.access import current_user
from quiz.accounts.models import User
from quiz.accounts.rates import TooFast
from quiz.idioms.display import Handler
from quiz.system.refusals import Refusal

# PostgreSQL stores no NUL, and UTF-8 no lone surrogate.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
LARGEST_ID = 2**63 - 1


def client_address(get_response: Handler) -> Handler:
    """Behind proxies, take the address that the outermost one saw. What stands before it is hearsay."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.PROXIES:
            forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
            with suppress(IndexError, ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(forwarded[-settings.PROXIES].strip()))
        return get_response(request)

    return middleware


def htmx_responses(get_response: Handler) -> Handler:
    """Keep a cache from showing a partial in place of the page at the same address.

    And keep the login form out of a part of a page, where it would be sent to that page's address.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        htmx, location = HtmxDetails(request), response.get("Location")
        if htmx and location and urlsplit(location).path == reverse(settings.LOGIN_URL):
            # What htmx asked for may be only a part of a page, or take only a POST.
            page = htmx.current_url_abs_path or request.get_full_path()
            response = HttpResponseClientRedirect(reverse(settings.LOGIN_URL, query={"next": page}))
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


class InputLimits(MiddlewareMixin):
    """Keep from the views what a database would choke on."""

    def process_view(
        self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        if int(request.META.get("CONTENT_LENGTH") or 0) > settings.MAX_REQUEST_BYTES:
            return too_large(settings.MAX_REQUEST_BYTES)
        numbers = [value for value in kwargs.values() if isinstance(value, int)]
        if UNSTORABLE.search(request.path) or max(numbers, default=0) > LARGEST_ID:
            raise Http404
        _drop_unstorable(request.GET)
        _drop_unstorable(request.POST)
        return None


def _drop_unstorable(fields: QueryDict) -> None:
    """Not refused, because text copied from a PDF holds null characters that nobody can see."""
    for _name, values in fields.lists():
        values[:] = [UNSTORABLE.sub("", value) for value in values]


class Refusals(MiddlewareMixin):
    """Show why a request was turned down, where the view has not done so itself."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, TooFast):
            return refused(str(exception), 429)
        if isinstance(exception, Refusal):
            return render(request, "refusal.html", {"reason": str(exception)}, status=exception.status)
        return overtaken() if _lost_its_user(request, exception) else None


def _lost_its_user(request: HttpRequest, exception: Exception) -> bool:
    """Logging in deletes the guest, under any other request of theirs that is still running."""
    if not isinstance(exception, DatabaseError | ObjectDoesNotExist) or fault_behind(exception):
        return False
    user = current_user(request)
    return user is not None and not User.objects.filter(pk=user.pk).exists()
