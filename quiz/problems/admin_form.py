"""Editing a problem as lines of text instead of JSON."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from quiz.problems.asking import letter
from quiz.problems.models import Problem
from recommender.problems import MAX_OPTIONS, Cloze

LETTERS = [letter(index) for index in range(MAX_OPTIONS)]


class IdiomListField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return " ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return (value or "").split()


class ProblemForm(forms.ModelForm):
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
            *("text", "ask", "options", "answer", "random_distractors", "also_accepted"),
            *("explanation", "explanation_en", "level", "misuse_kind", "is_retired"),
        )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {
            "ask": "correct",
            **self.initial,
            **(_lines(self.instance) if self.instance.pk else {}),
        }

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            text = data["text"].replace("\r\n", "\n")
            options = [line.split() for line in data["options"].splitlines() if line.strip()]
            self.instance.content = _content(text, data["ask"], options)
            self.instance.key = _key(data["answer"])
        return data


def _lines(problem: Problem) -> dict[str, str]:
    shape, key = problem.shape, problem.key
    answer = letter(key) if isinstance(key, int) else " ".join("/".join(blank) for blank in key or [])
    if isinstance(shape, Cloze):
        return {"text": shape.text, "options": "\r\n".join(map(" ".join, shape.options)), "answer": answer}
    return {
        "text": "\r\n".join(s.text.replace(s.idiom, f"【{s.idiom}】", 1) for s in shape.sentences),
        "ask": shape.ask,
        "options": "\r\n".join(" ".join(str(index + 1) for index in option) for option in shape.options),
        "answer": answer,
    }


def _content(text: str, ask: str, options: list[list[str]]) -> dict[str, Any]:
    marks = [re.fullmatch(r"(.*?)【(.+?)】(.*)", line.strip()) for line in text.splitlines() if line.strip()]
    if not all(marks) or len(marks) < 2:
        return {"text": text, "options": [option[0] if len(option) == 1 else option for option in options]}
    return {
        "sentences": [{"text": "".join(mark.groups()), "idiom": mark[2]} for mark in marks if mark],
        "ask": ask,
        "options": [[int(n) - 1 if n.isdecimal() else n for n in option] for option in options],
    }


def _key(answer: str) -> int | list[list[str]] | None:
    if answer.upper() in LETTERS:
        return LETTERS.index(answer.upper())
    return [blank.split("/") for blank in answer.split()] or None
