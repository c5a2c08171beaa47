"""The Chinese interface comes in two scripts, and follows the reader's choice of script."""

from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import activate, get_language

SIMPLIFIED, TRADITIONAL = "zh-hans", "zh-hant"


def in_script(response: HttpResponse, traditional: bool) -> HttpResponse:
    """Switch a Chinese interface to that script, from now on. An English one stays English."""
    if get_language() in (SIMPLIFIED, TRADITIONAL):
        language = TRADITIONAL if traditional else SIMPLIFIED
        activate(language)
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            language,
            max_age=settings.LANGUAGE_COOKIE_AGE,
            secure=settings.LANGUAGE_COOKIE_SECURE,
        )
    return response
