"""A learner's days, which begin at their own midnight: the streak, and the idiom of the day."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache, wraps
from typing import Any
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from quiz.accounts.access import View
from quiz.accounts.models import User
from quiz.idioms.models import Idiom, Level
from quiz.problems.keys import NO_CHOICE
from quiz.problems.models import shuffled

# static/js/site.js sets it.
TIME_ZONE_COOKIE = "time_zone"
DAY = timedelta(days=1)
WEEK = 7

_time_zones = cache(available_timezones)


def in_learners_time_zone(view: View) -> View:
    """Or in the site's, if the browser has named none."""

    @wraps(view)
    def zoned(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        name = request.COOKIES.get(TIME_ZONE_COOKIE)
        with timezone.override(name if name and name in _time_zones() else None):
            return view(request, *args, **kwargs)

    return zoned


def start_of_day(now: datetime) -> datetime:
    return timezone.localtime(now).replace(hour=0, minute=0, second=0, microsecond=0)


@dataclass(frozen=True)
class Streak:
    # Days in a row with an answer, up to today or, while today has none yet, up to yesterday.
    days: int
    # The last seven days, and whether each had an answer.
    week: list[tuple[date, bool]]


def streak(learner: User, now: datetime) -> Streak:
    today, zone = timezone.localdate(now), timezone.get_current_timezone()
    week = [today - ago * DAY for ago in reversed(range(WEEK))]
    answers = learner.answers.filter(answered_at__lte=now).exclude(choice=NO_CHOICE).order_by("-answered_at")
    active, earliest = set(), today
    for time in answers.values_list("answered_at", flat=True).iterator(200):
        day = time.astimezone(zone).date()
        if day < week[0] and day < earliest - DAY:
            break
        active.add(earliest := day)
    last, days = today if today in active else today - DAY, 0
    while last - days * DAY in active:
        days += 1
    return Streak(days, [(day, day in active) for day in week])


def idiom_of_the_day(day: date) -> Idiom | None:
    """The same for everyone. Each core idiom that has a story comes once before any comes again."""
    idioms = Idiom.objects.filter(level__in=Level.values).exclude(story="")
    texts = shuffled(sorted(idioms.values_list("text", flat=True)), seed="idiom of the day")
    return idioms.get(text=texts[day.toordinal() % len(texts)]) if texts else None
