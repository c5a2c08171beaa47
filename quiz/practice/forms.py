from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from quiz.accounts.models import User
from quiz.idioms.comparing import named_idioms
from quiz.idioms.models import MOST_COMPARED, Level, OriginKind
from quiz.practice.models import Mode, Plan, Report, Round, Source
from quiz.practice.selection import practisable_sets
from quiz.practice.study_lists import OWN, study_lists
from quiz.problems.models import ProblemSet

LONGEST_PLAN_DAYS = 5 * 366
LONGEST_PASTE = 10_000
LONGEST_LOOKED_UP = 500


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
    """Also what the buttons of other pages send: a drill, a set, a list, a placement or a mock paper."""

    source = forms.ChoiceField(choices=[c for c in Source.choices if c[0] != Source.TODAY], required=False)

    class Meta(RoundForm.Meta):
        fields = (*RoundForm.Meta.fields, "idioms", "problem_set", "exam", "study_list")  # type: ignore[assignment]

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
            Source.LIST: lambda: (data.get("study_list") or OWN) in study_lists(self.learner),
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


class PasteForm(forms.Form):
    text = forms.CharField(
        label=_("Idioms to add"),
        help_text=_("In either script, on lines or with spaces or commas between; up to 10,000 characters."),
        widget=forms.Textarea({"rows": 5, "lang": "zh"}),
        # Not `max_length`, with which the browser would cut a long paste short without a word.
        validators=[MaxLengthValidator(LONGEST_PASTE)],
    )


class WordForm(forms.Form):
    text = forms.CharField(max_length=LONGEST_LOOKED_UP, strip=False)
    at = forms.IntegerField(min_value=0, required=False)


class ReportForm(forms.ModelForm):
    class Meta:
        model = Report
        fields = ("reason", "comment")
