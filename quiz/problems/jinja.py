"""The environment of templates/jinja/, whose macros show a question and its feedback.

Every answer renders them, and in Django's own template language they took a third of its time.
"""

from functools import cache
from typing import Any

from django.urls import reverse
from django.utils.translation import get_language, gettext
from jinja2 import Environment

from quiz.idioms.templatetags import chinese
from quiz.problems.templatetags import questions


def environment(**options: Any) -> Environment:
    jinja = Environment(**options)
    jinja.filters.update(chinese.register.filters | questions.register.filters)
    jinja.globals.update(
        _=lambda message: _translated(message, get_language()),
        reverse=reverse,
        bilingual=chinese.bilingual,
        macro=questions.macro,
        marked_up=questions.marked_up,
        ask=questions.question_fields,
    )
    return jinja


@cache
def _translated(message: str, language: str) -> str:
    return gettext(message)
