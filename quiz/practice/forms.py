from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from quiz.idioms.models import Level, OriginKind
from quiz.practice.models import Mode, Report, Round, Source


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
    source = forms.ChoiceField(label=_("Idioms"), choices=Source.choices, required=False)

    class Meta:
        model = Round
        fields = ("mode", "level", "origin_kind", "source")

    def clean_source(self) -> Any:
        return self.cleaned_data["source"] or Source.BANK


class ReportForm(forms.ModelForm):
    class Meta:
        model = Report
        fields = ("reason", "comment")
