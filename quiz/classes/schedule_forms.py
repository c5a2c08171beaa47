"""The forms that set an assignment and move its times, which are typed in the teacher's time zone."""

import uuid
import zoneinfo
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from quiz.accounts.models import User
from quiz.classes.limits import MAX_DAYS_AWAY, MAX_MINUTES
from quiz.classes.models import Assignment, Classroom, Mode

EXAM_FIELDS = ("minutes", "shuffles", "releases_at_deadline")


@cache
def time_zones() -> list[str]:
    places = {zone for zone in zoneinfo.available_timezones() if "/" in zone and not zone.startswith("Etc/")}
    return sorted({*places, "UTC", settings.TIME_ZONE})


class LocalTimeField(forms.DateTimeField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"), **kwargs)


class ScheduleForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200)
    opens_at = LocalTimeField(
        label=_("Opens"), required=False, help_text=_("Leave it empty to open at once.")
    )
    deadline = LocalTimeField(label=_("Deadline"), required=False, help_text=_("An exam needs one."))
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=lambda: [(z, z) for z in time_zones()])
    minutes = forms.IntegerField(
        label=_("Time limit in minutes"),
        required=False,
        min_value=1,
        max_value=MAX_MINUTES,
        help_text=_("Counted from each pupil’s start. The deadline ends every attempt."),
    )
    releases_at_deadline = forms.BooleanField(
        label=_("Release the results at the deadline"),
        required=False,
        initial=True,
        help_text=_("Otherwise they stay hidden until you release them."),
    )

    def __init__(self, data: Any, now: datetime, **kwargs: Any) -> None:
        super().__init__(data, label_suffix="", **kwargs)
        self.now = now

    def full_clean(self) -> None:
        zone = self.data.get("time_zone")
        with timezone.override(zone if zone in time_zones() else None):
            super().full_clean()

    def is_exam(self) -> bool:
        raise NotImplementedError

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in ("opens_at", "deadline"):
            if (
                data.get(name)
                and self._is_changed(name)
                and abs(data[name] - self.now) > timedelta(MAX_DAYS_AWAY)
            ):
                self.add_error(name, _("Choose a time within a year of today."))
        if "opens_at" not in data or "deadline" not in data:
            return data
        # The form drops seconds, which must not move a time that was left alone.
        for name in ("opens_at", "deadline"):
            if not self._is_changed(name):
                data[name] = self.initial.get(name)
        data["opens_at"] = data["opens_at"] or self.now
        if data["deadline"] is None:
            if self.is_exam():
                self.add_error("deadline", _("An exam needs a deadline."))
        elif data["deadline"] <= self.now and self._is_changed("deadline"):
            self.add_error("deadline", _("This time has passed. Check the date and the time zone."))
        elif data["deadline"] <= data["opens_at"]:
            self.add_error("deadline", _("The deadline must come after the opening."))
        return data

    def _is_changed(self, name: str) -> bool:
        before, after = self.initial.get(name), self.cleaned_data.get(name)
        return not (before and after and abs(after - before) < timedelta(minutes=1))


class AssignForm(ScheduleForm):
    classroom = forms.ModelChoiceField(Classroom.objects.none(), label=_("Class"), empty_label=None)
    mode = forms.ChoiceField(
        label=_("Mode"),
        initial=Mode.PRACTICE,
        widget=forms.RadioSelect,
        choices=[
            (Mode.PRACTICE, _("Practice: feedback after each question")),
            (Mode.EXAM, _("Exam: one attempt, with the answers hidden until release")),
        ],
    )
    shuffles = forms.BooleanField(
        label=_("Shuffle the questions and their options"), required=False, initial=True
    )
    form_token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)

    field_order = ["classroom", "title", "mode"]

    def __init__(self, data: Any, now: datetime, teacher: User, initial: dict[str, Any]) -> None:
        latest = Assignment.objects.filter(classroom__teacher=teacher).order_by("pk").last()
        zone = latest.time_zone if latest else settings.TIME_ZONE
        super().__init__(data, now, initial={"time_zone": zone, **initial})
        self.fields["classroom"].queryset = teacher.classrooms.order_by("-pk")  # type: ignore[attr-defined]
        if latest is None and not self.is_bound:
            self.fields["time_zone"].widget.attrs["data-browser-zone"] = True

    def is_exam(self) -> bool:
        return self.cleaned_data.get("mode") == Mode.EXAM

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        return data if self.is_exam() else data | {"minutes": None, "shuffles": False}


class ChangeForm(ScheduleForm):
    """Render it with the assignment's time zone active."""

    def __init__(self, data: Any, now: datetime, assignment: Assignment) -> None:
        super().__init__(data, now, initial={name: getattr(assignment, name) for name in self.base_fields})
        self.assignment = assignment
        if not assignment.is_exam:
            self.fields = {name: field for name, field in self.fields.items() if name not in EXAM_FIELDS}
        elif not assignment.is_sealed(now):
            self.fields = {"title": self.fields["title"]}

    def is_exam(self) -> bool:
        return self.assignment.is_exam

    def clean_opens_at(self) -> datetime:
        opens_at = self.cleaned_data["opens_at"] or min(self.assignment.opens_at, self.now)
        is_postponed = opens_at > self.assignment.opens_at
        if is_postponed and self.assignment.attempts.exists():
            raise ValidationError(_("Pupils have started, so it cannot open later."))
        return opens_at
