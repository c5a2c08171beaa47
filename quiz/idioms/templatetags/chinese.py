import re
from functools import lru_cache
from html import escape

from django import template
from django.urls import get_script_prefix
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from quiz.idioms.display import (
    in_reader_script,
    reader_wants_english,
    reader_wants_pinyin,
    reader_wants_traditional,
)
from quiz.idioms.models import Idiom

register = template.Library()


@register.filter
def hanzi(text: object) -> str:
    """Chinese text in the reader's script."""
    if isinstance(text, Idiom) and text.traditional and reader_wants_traditional():
        return text.traditional
    return in_reader_script(str(text))


@register.filter
def ruby(idiom: Idiom | str) -> str:
    """An idiom in the reader's script, with its pinyin above it if it has any and the reader wants it."""
    return _ruby(hanzi(idiom), idiom.pinyin if isinstance(idiom, Idiom) and reader_wants_pinyin() else "")


@lru_cache(maxsize=8192)
def _ruby(text: str, pinyin: str) -> str:
    syllables = re.findall(r"[^\s,，、]+", pinyin)
    if not syllables or len(syllables) != sum(map(str.isalpha, text)):
        return format_html('<span lang="zh">{}</span>', text)
    readings = iter(syllables)
    pairs = ((character, next(readings) if character.isalpha() else "") for character in text)
    return format_html('<ruby lang="zh">{}</ruby>', format_html_join("", "{}<rt>{}</rt>", pairs))


@register.filter
def linked(idiom: Idiom | str) -> str:
    """Like `ruby`, and a link that opens the idiom's entry if it has one."""
    return _linked(idiom.text if isinstance(idiom, Idiom) else "", ruby(idiom), get_script_prefix())


@lru_cache(maxsize=8192)
def _linked(headword: str, shown: str, script_prefix: str) -> str:
    if not headword:
        return format_html('<span class="idiom">{}</span>', shown)
    return format_html(
        '<a class="idiom" href="{0}" hx-get="{0}" hx-target="#lookup-entry" hx-swap="innerHTML" '
        'hx-push-url="false">{1}</a>',
        Idiom(text=headword).get_absolute_url(),
        shown,
    )


@register.simple_tag
def bilingual(chinese: str, english: str) -> str:
    """The text in the interface's language, or in the other where that one is missing."""
    if english and (reader_wants_english() or not chinese):
        return mark_safe(f'<span lang="en">{escape(in_reader_script(english))}</span>')
    return mark_safe(f'<span lang="zh">{escape(in_reader_script(chinese))}</span>')


@register.filter
def emphasising(sentence: str, idiom: Idiom) -> str:
    """A sentence in the reader's script, with the idiom marked."""
    first, *others = map(in_reader_script, sentence.split(idiom.text))
    marked = format_html_join("", '<em class="tested">{}</em>{}', ((hanzi(idiom), part) for part in others))
    return format_html("{}{}", first, marked)
