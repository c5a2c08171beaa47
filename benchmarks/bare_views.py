from django.http import HttpRequest, HttpResponse
from django.urls import path

from chengyu_site.urls import handler400, handler500, urlpatterns  # noqa: F401
from quiz.accounts.access import idempotent


@idempotent
def bare(request: HttpRequest) -> HttpResponse:
    """It reads a number from the session, and on a POST stores the next."""
    count = request.session.get("count", 0)
    if request.method == "POST":
        request.session["count"] = count + 1
    return HttpResponse(str(count))


urlpatterns = [path("bare/", bare), *urlpatterns]
