from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin

from quiz.problems.system import Refusal

Handler = Callable[[HttpRequest], HttpResponse]


def htmx_responses(get_response: Handler) -> Handler:
    """Keep a cache from showing a partial in place of the page at the same address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


class SystemRefusals(MiddlewareMixin):
    """Show why the recommender did not answer, where the view has not done so itself."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        return render(request, "refusal.html", {"reason": str(exception)}, status=exception.status)
