from collections.abc import Iterable
from html import escape
from typing import Any

from django import template
from django.utils.safestring import mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from quiz.problems.asking import CIRCLED, MAX_TYPED_LENGTH, choice_text, letter, option_text, prompt
from quiz.problems.keys import Choice, Key
from quiz.problems.macros import environment, macro
from quiz.problems.models import chosen_idioms
from quiz.problems.segments import Segment, segments
from recommender.problems import Cloze
from recommender.problems import Problem as Shape

register = template.Library()
register.simple_tag(macro)


@register.simple_tag(name="ask")
def question_fields(shape: Shape, chosen: Choice | None = None) -> str:
    """A question's fields, for the inside of a form that `read_choice` reads."""
    return macro("asking.fields", **ask(shape, chosen), send=pgettext("verb", "Answer"))


def ask(shape: Shape, chosen: Choice | None = None) -> dict[str, Any]:
    context: dict[str, Any] = {"prompt": prompt(shape), "limit": MAX_TYPED_LENGTH}
    options: list[dict[str, Any]] = [
        {"label": letter(index), "text": option_text(shape, index), "is_chosen": index == chosen}
        for index in range(shape.choice_count)
    ]
    if isinstance(shape, Cloze):
        typed = [*(chosen if isinstance(chosen, list) else []), *[""] * shape.blanks][: shape.blanks]
        context |= {"segments": segments(shape.text), "numbered": shape.blanks > 1, "typed": typed}
    else:
        sentences = [segments(sentence.text, idiom=sentence.idiom) for sentence in shape.sentences]
        if shape.options:
            context["sentences"] = list(zip(CIRCLED, sentences, strict=False))
        else:
            options = [option | {"segments": s} for option, s in zip(options, sentences, strict=True)]
    return context | {"options": options}


@register.simple_tag
def marked_up(pieces: Iterable[Segment], numbered: bool = False) -> str:
    """Not a template, because a feedback page has a hundred pieces and they took a tenth of its time."""
    return mark_safe("".join(_marked_up(piece, numbered) for piece in pieces or ()))


def _marked_up(piece: Segment, numbered: bool) -> str:
    text = escape(piece.text)
    if piece.blank and text:
        return f'<span class="blank filled">{text}</span>'
    if piece.blank:
        name = f'<span class="hidden-visually">{escape(_("blank"))}</span>'
        return f'<span class="blank">{name}{piece.blank if numbered else ""}</span>'
    if piece.is_idiom:
        return f'<em class="tested">{text}</em>'
    return f'<mark class="heat-{piece.heat}">{text}</mark>' if piece.heat else text


@register.filter
def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


@register.filter
def naming(shape: Shape, choice: Choice | Key) -> str:
    """A choice or a key in words."""
    return choice_text(shape, choice if isinstance(choice, int) else chosen_idioms(shape, choice)) or "—"


@register.filter
def excerpt(shape: Shape) -> str:
    return Truncator(shape.text).chars(70) if isinstance(shape, Cloze) else "、".join(shape.idioms)


environment.filters.update(register.filters)
environment.globals.update(ask=question_fields, marked_up=marked_up)
