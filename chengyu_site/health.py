from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from chengyu_site.storage_faults import Fault, advice_for
from quiz.problems.models import Problem
from quiz.system.client import system


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """200 once there are problems to ask and a model to answer them."""
    state = system.state()
    try:
        ready, error = bool(state.version) and Problem.objects.exists(), state.error
    except Error as failure:
        ready, error = False, advice_for(failure) or Fault.UNAVAILABLE.value
    report = {
        "ready": ready,
        "model": state.version,
        "loading": state.loading,
        # For monitors that wait on it. The answers to the bank are stored before the site starts.
        "precomputing": False,
        "error": error,
    }
    return JsonResponse(report, status=200 if ready else 503)
