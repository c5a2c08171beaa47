"""Editing a problem as lines of text instead of JSON."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from quiz.idioms.queries import all_idiom_texts
from quiz.papers.importing.drafts import Draft
from quiz.papers.typed import as_typed, read_typed
from quiz.problems.models import Problem
from recommender.problems import BLANK


class IdiomListField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return " ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return (value or "").split()


class ProblemAdminForm(forms.ModelForm):
    passage = forms.CharField(
        label=_("Passage"), required=False, widget=forms.Textarea({"rows": 3, "cols": 80})
    )
    text = forms.CharField(
        label=_("Text"),
        widget=forms.Textarea({"rows": 6, "cols": 80}),
        help_text=_("A text with ____ for each blank, or one sentence a line with its idiom in 【】."),
    )
    ask = forms.ChoiceField(
        label=_("Sentences: ask for"),
        choices=[("correct", _("the correct use")), ("wrong", _("the wrong use"))],
    )
    options = forms.CharField(
        label=_("Options"),
        required=False,
        widget=forms.Textarea({"rows": 4, "cols": 80}),
        help_text=_("One a line: an idiom for each blank, or sentence numbers, with spaces between them."),
    )
    answer = forms.CharField(
        label=_("Key"),
        required=False,
        help_text=_("A letter. Without options: an idiom for each blank, with / between alternatives."),
    )
    random_distractors = IdiomListField(label=_("Random distractors"), required=False)
    also_accepted = IdiomListField(label=_("Also accepted when typed"), required=False)

    class Meta:
        model = Problem
        fields = (
            *("passage", "text", "ask", "options", "answer", "random_distractors", "also_accepted"),
            *("explanation", "explanation_en", "translation", "level", "misuse_kind", "is_retired"),
        )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        problem = self.instance
        self.original = Draft("", problem.content, problem.key) if problem.pk else None
        typed = as_typed(self.original) if self.original else {}
        lines = {name: typed.get(name, "").replace("\n", "\r\n") for name in ("passage", "text", "options")}
        ask = problem.content.get("ask", "correct") if problem.pk else "correct"
        self.initial.update(lines, ask=ask, answer=typed.get("key", ""))

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            draft = self._read(data)
            self.instance.content, self.instance.key = draft.content, draft.answer
            if {"text", "ask", "options", "answer", "explanation", "explanation_en"} & set(self.changed_data):
                self.instance.reasons = []
        return data

    def _read(self, data: dict[str, Any]) -> Draft:
        kind = as_typed(self.original)["kind"] if self.original else "cloze"
        if kind in ("cloze", "correct", "wrong"):
            kind = data["ask"] if "【" in data["text"] and BLANK not in data["text"] else "cloze"
        typed = {name: data[name] for name in ("passage", "text", "options")}
        typed |= {"kind": kind, "key": data["answer"], "explanation": ""}
        try:
            return read_typed(typed, all_idiom_texts(), self.original)
        except forms.ValidationError as error:
            raise forms.ValidationError(error.messages) from error
