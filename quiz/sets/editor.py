"""The form in which a teacher writes or corrects one problem."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from quiz.idioms.queries import all_idiom_texts
from quiz.papers.importing import Draft, read_as
from quiz.papers.importing.limits import MAX_EXPLANATION_LENGTH, MAX_QUESTION_LENGTH
from quiz.papers.typed import as_typed, read_typed

FORM_CHOICES = [
    ("cloze", _("Fill the blanks")),
    ("correct", _("Pick the correct use")),
    ("wrong", _("Pick the wrong use")),
    ("plain", _("Answer a plain question")),
    ("complete", _("Complete the idioms")),
    ("meaning", _("Write the idiom for a meaning")),
]


def _text_area(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "lang": "zh"})


class ProblemForm(forms.Form):
    kind = forms.ChoiceField(label=_("Pupils are asked to"), choices=FORM_CHOICES)
    passage = forms.CharField(
        label=_("Passage"),
        required=False,
        max_length=MAX_QUESTION_LENGTH,
        # The style sheet hides it for other kinds, while its placeholder shows that it is empty.
        widget=forms.Textarea({"rows": 3, "lang": "zh", "placeholder": " "}),
        help_text=_("Optional: what pupils read before the question."),
    )
    text = forms.CharField(
        label=_("Text"),
        max_length=MAX_QUESTION_LENGTH,
        widget=_text_area(6),
        help_text=_(
            "Type ____ for each blank, as in 守株待____. For sentences to judge, write one a line with its "
            "idiom in 【】. For a plain question, write the question."
        ),
    )
    options = forms.CharField(
        label=_("Options"),
        required=False,
        max_length=4000,
        widget=_text_area(4),
        help_text=_(
            "One a line: idioms with spaces between them, sentence numbers such as 124, or a plain "
            "question’s answers. Leave this empty if pupils write in or pick one sentence."
        ),
    )
    key = forms.CharField(
        label=_("Key"),
        required=False,
        max_length=1000,
        help_text=_("A letter, or what to write in, such as ①持之以恒/锲而不舍 ②一蹴而就"),
    )
    explanation = forms.CharField(
        label=_("Explanation"), required=False, max_length=MAX_EXPLANATION_LENGTH, widget=_text_area(3)
    )

    def __init__(self, data: Any = None, draft: Draft | None = None, name: str = "new") -> None:
        self.original = draft
        initial = as_typed(draft) if draft else {}
        super().__init__(data, initial=initial, auto_id=f"{name}-%s")

    def clean(self) -> None:
        if not self.errors:
            self.draft = read_typed(self.cleaned_data, all_idiom_texts(), self.original)


def in_form(draft: Draft, name: str) -> Draft:
    """The problem read again as another form: from its source if it has one, and otherwise from its text."""
    typed = as_typed(draft)
    source = draft.source or "\n".join(filter(None, [typed["passage"], typed["text"], typed["options"]]))
    return read_as(replace(draft, source=source), name, all_idiom_texts())
