from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from quiz.accounts.models import User
from quiz.idioms.comparing import named_idioms
from quiz.idioms.models import MOST_COMPARED, Level, OriginKind
from quiz.practice.models import Mode, Plan, Report, Round, Source
from quiz.practice.selection import practisable_sets
from quiz.problems.models import ProblemSet

LONGEST_PLAN_DAYS = 5 * 366


class RoundForm(forms.ModelForm):
    mode = forms.ChoiceField(label=_("Kind of question"), choices=Mode.choices)
    level = forms.TypedChoiceField(
        label=_("Level"),
        choices=[("", _("Follow my results")), *Level.choices],
        coerce=int,
        empty_value=None,
        required=False,
        help_text=_("Passages and sentence questions are all at exam level."),
    )
    origin_kind = forms.ChoiceField(
        label=_("Origin"), choices=[("", _("Any origin")), *OriginKind.choices], required=False
    )
    source = forms.ChoiceField(
        label=_("Idioms"),
        choices=[(s.value, s.label) for s in (Source.BANK, Source.LIST, Source.REVIEW)],
        required=False,
    )

    class Meta:
        model = Round
        fields = ("mode", "level", "origin_kind", "source")

    def clean_source(self) -> Any:
        return self.cleaned_data["source"] or Source.BANK


class StartForm(RoundForm):
    """Also what the buttons of other pages send: a drill, a set, a plan's round or a mock paper."""

    source = forms.ChoiceField(choices=Source.choices, required=False)

    class Meta(RoundForm.Meta):
        fields = (*RoundForm.Meta.fields, "idioms", "problem_set", "exam")  # type: ignore[assignment]

    def __init__(self, data: Any, learner: User | None) -> None:
        super().__init__(data)
        self.learner = learner
        sets = practisable_sets(learner) if learner else ProblemSet.objects.none()
        self.fields["problem_set"] = forms.ModelChoiceField(sets, required=False)

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        is_complete = {
            Source.GROUP: lambda: 2 <= len(named_idioms(data.get("idioms", ""))[0]) <= MOST_COMPARED,
            Source.SET: lambda: data.get("problem_set"),
            Source.PLAN: lambda: hasattr(self.learner, "plan"),
            Source.MOCK: lambda: data.get("exam"),
        }
        if data.get("source") in is_complete and not is_complete[data["source"]]():
            raise forms.ValidationError(_("That is no longer there to be practised."))


class PlanForm(forms.ModelForm):
    class Meta:
        model = Plan
        fields = ("exam", "date")
        widgets = {"date": forms.DateInput({"type": "date"}, format="%Y-%m-%d")}

    def clean_date(self) -> date:
        if not 0 < (self.cleaned_data["date"] - timezone.localdate()).days <= LONGEST_PLAN_DAYS:
            raise forms.ValidationError(_("Choose a day after today, within five years."))
        return self.cleaned_data["date"]


class ReportForm(forms.ModelForm):
    class Meta:
        model = Report
        fields = ("reason", "comment")
