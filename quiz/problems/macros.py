"""The Jinja macros of templates/jinja/, which show a question and its feedback.

Every answer renders them, and in Django's own template language they took a third of its time.
"""

from functools import cache
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import get_language, gettext
from jinja2 import Environment, FileSystemLoader

from quiz.idioms.templatetags import chinese
from recommender.resources import RESOURCE_DIR


@cache
def _translated(message: str, language: str) -> str:
    return gettext(message)


environment = Environment(
    loader=FileSystemLoader(RESOURCE_DIR / "templates" / "jinja"), autoescape=True, auto_reload=settings.DEBUG
)
environment.filters.update(chinese.register.filters)
environment.globals.update(
    _=lambda message: _translated(message, get_language()), bilingual=chinese.bilingual, reverse=reverse
)


def macro(name: str, *args: Any, **kwargs: Any) -> str:
    """Render the macro called `file.macro`."""
    file, function = name.split(".")
    return mark_safe(str(getattr(environment.get_template(f"{file}.html").module, function)(*args, **kwargs)))
