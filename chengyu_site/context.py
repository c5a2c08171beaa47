from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from quiz.system.client import system


def page(request: HttpRequest) -> dict[str, Any]:
    """Every page extends `layout`, so one template serves both the whole page and its htmx partial."""
    htmx = getattr(request, "htmx", None)
    partial = htmx and htmx.target == "main" and not htmx.history_restore_request
    return {
        "layout": "partial.html" if partial else "base.html",
        "system_state": SimpleLazyObject(system.state),
    }
