import errno
import os
import shutil
from pathlib import Path

from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from chengyu_site.storage_faults import Fault, advice_for
from quiz.accounts.models import Receipt
from quiz.problems.models import Problem
from quiz.system.client import system

# With less, SQLite may still find room for one row while it fails an answer's several.
LEAST_FREE_BYTES = 2**20


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """200 while there are problems to ask, a model to answer them, and room to save."""
    state = system.state()
    try:
        ready, error = bool(state.version) and Problem.objects.exists(), state.error
        _try_saving()
    except (Error, OSError) as failure:
        ready, error = False, advice_for(failure) or Fault.UNAVAILABLE.value
    report = {
        "ready": ready,
        "model": state.version,
        "loading": state.loading,
        "downloaded": state.downloaded,
        # For monitors that wait on it. The answers to the bank are stored before the site starts.
        "precomputing": False,
        "error": error,
    }
    return JsonResponse(report, status=200 if ready else 503)


def _try_saving() -> None:
    folder = Path(connection.settings_dict["NAME"]).parent
    if connection.vendor == "sqlite" and shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    probe = Receipt("healthz", expires_at=timezone.now())
    Receipt.objects.bulk_create(
        [probe], update_conflicts=True, unique_fields=["fingerprint"], update_fields=["expires_at"]
    )
