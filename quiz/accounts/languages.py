"""The Chinese interface comes in two scripts, and follows the reader's choice of script."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import activate, get_language, get_supported_language_variant
from django.utils.translation.trans_real import parse_accept_lang_header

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


def chinese_of_browser(request: HttpRequest) -> str:
    """The Chinese interface to which an English one switches."""
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    chinese = next((code for code, _ in accepted if code.partition("-")[0] == "zh"), SIMPLIFIED)
    return get_supported_language_variant(chinese)
