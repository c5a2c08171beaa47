from collections.abc import Iterable
from html import escape
from typing import Any

from django import template
from django.template import engines
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from quiz.compatibility.finder import names_moved_from
from quiz.problems.forms import Shape, form_of
from quiz.problems.keys import Choice, Key, is_given_up
from quiz.problems.segments import Segment

LONGEST_IN_LARGE_TYPE = 70

register = template.Library()
__getattr__ = names_moved_from(__name__)


@register.simple_tag
def macro(name: str, *args: Any, **kwargs: Any) -> str:
    """Render the Jinja macro called `file.macro`."""
    file, function = name.split(".")
    page: Any = engines["jinja2"].get_template(f"{file}.html")
    return mark_safe(str(getattr(page.template.module, function)(*args, **kwargs)))


@register.simple_tag(name="ask")
def question_fields(shape: Shape, chosen: Choice | None = None) -> str:
    """A question's fields, for the inside of a form that `Form.read_choice` reads."""
    form = form_of(shape)
    return macro(f"forms/{form.template}.ask", form, chosen)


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
        text = f'<em class="tested">{text}</em>'
    elif piece.heat:
        text = f'<mark class="heat-{piece.heat}">{text}</mark>'
    return f'<u class="clue">{text}</u>' if piece.is_clue else text


@register.filter
def is_long(pieces: Iterable[Segment]) -> bool:
    """Whether a text needs smaller type to fit a phone's screen with its options."""
    return sum(len(piece.text) for piece in pieces if not piece.blank) > LONGEST_IN_LARGE_TYPE


@register.filter
def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


@register.filter
def naming(shape: Shape, choice: Choice | Key) -> str:
    """A choice or a key in words."""
    if is_given_up(choice):
        return _("I don’t know")
    return form_of(shape).choice_text(choice).strip() or "—"


@register.filter
def excerpt(shape: Shape) -> str:
    return form_of(shape).excerpt
