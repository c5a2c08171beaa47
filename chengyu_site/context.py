from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from quiz.accounts.languages import chinese_of_browser
from quiz.accounts.returning import present_page
from quiz.idioms.display import reader_wants_traditional
from quiz.system.client import system

# By view or by namespace, where the tab is not named as the namespace is.
SECTIONS = {
    **{f"practice:{name}": "notebook" for name in ("notebook", "list", "paste", "study_lists", "study_list")},
    **{f"practice:{name}": "scores" for name in ("scoreboard", "progress")},
    "problems": "classes",
}


def page(request: HttpRequest) -> dict[str, Any]:
    """Every page extends `layout`, so one template serves both the whole page and its htmx partial."""
    htmx = getattr(request, "htmx", None)
    partial = htmx and htmx.target == "main" and not htmx.history_restore_request
    return {
        "layout": "partial.html" if partial else "base.html",
        "system_state": SimpleLazyObject(system.state),
        "section": _section(request),
        "is_traditional": reader_wants_traditional,
        "chinese_of_browser": lambda: chinese_of_browser(request),
        "present_page": lambda: present_page(request),
    }


def _section(request: HttpRequest) -> str:
    """The tab of the navigation under which the page stands."""
    route = request.resolver_match
    if route is None:
        return ""
    return SECTIONS.get(route.view_name) or SECTIONS.get(route.namespace, route.namespace)
