from datetime import datetime
from zoneinfo import ZoneInfo

from django import template
from django.utils.formats import date_format
from django.utils.html import format_html

from quiz.classes.models import Allowance, Assignment, Item, Response
from quiz.classes.regrading import typed_blanks
from quiz.classes.results import Result
from quiz.problems.keys import is_given_up

register = template.Library()


@register.simple_tag
def local_time(assignment: Assignment, moment: datetime) -> str:
    """The moment in the assignment's time zone."""
    local = moment.astimezone(ZoneInfo(assignment.time_zone))
    day = date_format(local, "MONTH_DAY_FORMAT")
    return format_html(
        '<time datetime="{}">{} {}</time>', local.isoformat("T", "seconds"), day, f"{local:%H:%M}"
    )


@register.filter
def is_open(assignment: Assignment, now: datetime) -> bool:
    return assignment.is_open(now)


@register.filter
def is_sealed(assignment: Assignment, now: datetime) -> bool:
    return assignment.is_sealed(now)


@register.filter
def closes_at(assignment: Assignment, allowance: Allowance) -> datetime | None:
    return assignment.closes_at(allowance)


@register.simple_tag
def time_limit(assignment: Assignment, allowance: Allowance | None) -> int:
    return (assignment.minutes or 0) + (allowance.extra_minutes if allowance else 0)


@register.filter
def is_to_do(result: Result, now: datetime) -> bool:
    return result.is_to_do(now)


@register.filter
def marked_blanks(response: Response, item: Item) -> list[tuple[str, bool]]:
    """What was written in each of several blanks, and whether it is right. Empty for any other answer."""
    if not typed_blanks(item.key) or is_given_up(response.choice):
        return []
    return list(zip(response.choice, item.question.form.marks(item.key, response.choice), strict=True))
