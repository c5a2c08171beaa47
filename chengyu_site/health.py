from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from quiz.problems import system
from quiz.problems.models import Problem


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """200 once there are problems to ask and a model to answer them."""
    state = system.state()
    ready = bool(state.version) and Problem.objects.exists()
    report = {"ready": ready, "model": state.version, "loading": state.loading, "error": state.error}
    return JsonResponse(report, status=200 if ready else 503)
