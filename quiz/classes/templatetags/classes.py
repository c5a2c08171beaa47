from datetime import datetime
from zoneinfo import ZoneInfo

from django import template
from django.utils.formats import date_format
from django.utils.html import format_html

from quiz.classes.models import Assignment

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
