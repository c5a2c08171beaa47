"""How the current reader wants Chinese shown. Like the active language, it is set per request."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, partial

from django.http import HttpRequest, HttpResponse
from django.utils.translation import activate, get_language

from quiz.accounts.languages import SIMPLIFIED, TRADITIONAL
from quiz.idioms.script import to_traditional

Handler = Callable[[HttpRequest], HttpResponse]

# Gives a preference by its name and default.
_reader: ContextVar[Callable[[str, bool], bool]] = ContextVar("reader", default=lambda name, default: default)


def reader_preferences(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        # A page asks dozens of times, and each read through the lazy user is slow.
        token = _reader.set(cache(partial(getattr, request.user)))
        try:
            if get_language() == SIMPLIFIED and reader_wants_traditional():
                activate(TRADITIONAL)
            return get_response(request)
        finally:
            _reader.reset(token)

    return middleware


def reader_wants_traditional() -> bool:
    return _reader.get()("traditional", False) or get_language() == TRADITIONAL


def in_reader_script(text: str) -> str:
    return to_traditional(text) if reader_wants_traditional() else text


def reader_wants_pinyin() -> bool:
    return _reader.get()("show_pinyin", True)


def reader_wants_english() -> bool:
    return not (get_language() or "").startswith("zh")
