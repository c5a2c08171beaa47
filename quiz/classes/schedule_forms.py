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
from quiz.classes.allowances import may_reopen, timed_out
from quiz.classes.limits import MAX_DAYS_AWAY, MAX_MINUTES
from quiz.classes.models import Allowance, Assignment, Attempt, Classroom, Mode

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
        super().__init__(data, **kwargs)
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
            return
        self.fields["time_zone"].help_text = _("Times that you leave as they are stay at the same moment.")
        if count := len(timed_out(assignment, now)):
            self.fields["reopens"] = forms.BooleanField(
                label=_("Reopen the attempts that ran out of time (%(count)d)") % {"count": count},
                required=False,
                initial=not assignment.is_exam,
                help_text=_("Otherwise they stay finished, and their scores stand."),
            )

    def is_exam(self) -> bool:
        return self.assignment.is_exam

    def clean_opens_at(self) -> datetime:
        opens_at = self._unless_untouched("opens_at") or min(self.assignment.opens_at, self.now)
        is_postponed = opens_at > self.assignment.opens_at
        if is_postponed and self.assignment.attempts.exists():
            raise ValidationError(_("Pupils have started, so it cannot open later."))
        return opens_at

    def clean_deadline(self) -> datetime | None:
        return self._unless_untouched("deadline")

    def _unless_untouched(self, name: str) -> datetime | None:
        """A time that was left alone was shown in the old time zone, and must not be read in a new one."""
        before, typed = self.initial[name], self.cleaned_data[name]
        if not (before and typed):
            return typed
        shown = before.astimezone(zoneinfo.ZoneInfo(self.assignment.time_zone))
        return before if f"{shown:%F %R}" == f"{typed:%F %R}" else typed


class AllowanceForm(forms.Form):
    """Use it with the assignment's time zone active."""

    REOPEN, AGAIN = "reopen", "again"

    extra_minutes = forms.IntegerField(
        label=_("Extra minutes"),
        required=False,
        min_value=0,
        max_value=MAX_MINUTES,
        help_text=_("Added to the time limit and to the class’s deadline."),
    )
    deadline = LocalTimeField(label=_("Later deadline"), required=False)

    def __init__(self, data: Any, now: datetime, allowance: Allowance, attempt: Attempt | None) -> None:
        initial = {"extra_minutes": allowance.extra_minutes or None, "deadline": allowance.deadline}
        super().__init__(data, initial=initial)
        self.now, self.allowance, assignment = now, allowance, allowance.assignment
        self.fields["deadline"].help_text = assignment.time_zone
        if not assignment.is_exam:
            del self.fields["extra_minutes"]
        if assignment.deadline is None:
            del self.fields["deadline"]
        if attempt and not attempt.is_running(now):
            choices = {
                "": _("Leave it finished"),
                self.REOPEN: _("Reopen it now, with its answers and the time that is left"),
                self.AGAIN: _("Allow another attempt, which counts instead once it is begun"),
            }
            self.fields["attempt"] = forms.ChoiceField(
                label=_("The finished attempt"),
                required=False,
                choices=[pair for pair in choices.items() if pair[0] != self.REOPEN or may_reopen(attempt)],
                initial=self.AGAIN if allowance.may_start_again else "",
                widget=forms.RadioSelect,
            )

    def clean_deadline(self) -> datetime | None:
        deadline = self.cleaned_data["deadline"]
        if deadline is None or deadline == self.allowance.deadline:
            return deadline
        if deadline <= self.now:
            raise ValidationError(_("This time has passed. Check the date and the time zone."))
        if deadline - self.now > timedelta(MAX_DAYS_AWAY):
            raise ValidationError(_("Choose a time within a year of today."))
        if deadline <= self.allowance.assignment.closes_at():
            raise ValidationError(_("Choose a time after the class’s deadline."))
        return deadline

    def granted(self) -> Allowance:
        return Allowance(
            assignment=self.allowance.assignment,
            pupil_id=self.allowance.pupil_id,
            extra_minutes=self.cleaned_data.get("extra_minutes") or 0,
            deadline=self.cleaned_data.get("deadline"),
            may_start_again=self.cleaned_data.get("attempt") == self.AGAIN,
        )

    def reopens(self) -> bool:
        return self.cleaned_data.get("attempt") == self.REOPEN
