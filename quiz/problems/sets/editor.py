"""The form in which a teacher writes or corrects one problem."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from quiz.idioms.queries import all_idiom_texts
from quiz.problems.exporting.layout import key_text
from quiz.problems.importing import Draft
from quiz.problems.importing.blanks import even_out_blanks
from quiz.problems.importing.drafts import CIRCLED, LETTERS
from quiz.problems.importing.keys import set_key
from quiz.problems.importing.limits import MAX_EXPLANATION_LENGTH, MAX_QUESTION_LENGTH
from quiz.problems.importing.marked import Marked
from quiz.problems.importing.normalise import clean_text
from quiz.problems.importing.options import option_words, sentence_numbers, take_options
from quiz.problems.importing.tested import find_tested
from recommender.problems import BLANK, MAX_OPTIONS, MAX_SENTENCES

_LABEL = re.compile(r"^(?:[A-J][.．、]|[①-⑩])\s*")


def _text_area(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "lang": "zh"})


class ProblemForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("Pupils are asked to"),
        choices=[
            ("cloze", _("Fill the blanks")),
            ("correct", _("Pick the correct use")),
            ("wrong", _("Pick the wrong use")),
        ],
    )
    text = forms.CharField(
        label=_("Text"),
        max_length=MAX_QUESTION_LENGTH,
        widget=_text_area(6),
        help_text=_(
            "Type ____ for each blank. For sentences to judge, write one a line with its idiom in 【】."
        ),
    )
    options = forms.CharField(
        label=_("Options"),
        required=False,
        max_length=4000,
        widget=_text_area(4),
        help_text=_(
            "One a line: idioms with spaces between them, or sentence numbers such as 124. "
            "Leave this empty if pupils write the idiom in or pick one sentence."
        ),
    )
    key = forms.CharField(
        label=_("Key"),
        required=False,
        max_length=1000,
        help_text=_("A letter, or the idioms to write in, such as ①持之以恒/锲而不舍 ②一蹴而就"),
    )
    explanation = forms.CharField(
        label=_("Explanation"), required=False, max_length=MAX_EXPLANATION_LENGTH, widget=_text_area(3)
    )

    def __init__(self, data: Any = None, draft: Draft | None = None, name: str = "new") -> None:
        self.original = draft
        initial = _as_fields(draft) if draft else {}
        super().__init__(data, initial=initial, auto_id=f"{name}-%s", label_suffix="")

    def clean(self) -> None:
        if self.errors:
            return
        fields = {name: clean_text(value).strip() for name, value in self.cleaned_data.items()}
        where = self.original.where if self.original else ""
        self.draft = Draft(where, self._content(fields), explanation=fields["explanation"])
        if faults := self.draft.faults:
            raise forms.ValidationError([fault.message for fault in faults])
        set_key(self.draft, fields["key"])
        if fields["key"] and self.draft.answer is None:
            self.add_error("key", self.draft.reading_doubts[0].message)

    def _content(self, fields: dict[str, str]) -> dict[str, Any]:
        if self.original and all(fields[name] == self.initial[name] for name in ("kind", "text", "options")):
            return self.original.content
        options = [option.text for option in take_options(Marked.of(fields["options"]))[1]]
        options = options or _lines(fields["options"])
        if len(options) == 1 or len(options) > MAX_OPTIONS:
            message = gettext("Write 2 to %(most)d options, each on a line of its own.")
            raise forms.ValidationError({"options": message % {"most": MAX_OPTIONS}})
        if fields["kind"] == "cloze":
            return _cloze(fields["text"], options)
        return _coherence(_lines(fields["text"]), options) | {"ask": fields["kind"]}


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _cloze(text: str, options: list[str]) -> dict[str, Any]:
    if not options:
        return {"text": even_out_blanks(text, None)}
    words = option_words(options, all_idiom_texts(), even_out_blanks(text, None).count(BLANK))
    return {
        "text": even_out_blanks(text, len(words[0])),
        "options": [w[0] if len(w) == 1 else w for w in words],
    }


def _coherence(lines: list[str], options: list[str]) -> dict[str, Any]:
    if not 2 <= len(lines) <= MAX_SENTENCES:
        message = gettext("Write 2 to %(most)d sentences, each on a line of its own.")
        raise forms.ValidationError({"text": message % {"most": MAX_SENTENCES}})
    idioms = all_idiom_texts()
    sentences = []
    for number, line in enumerate(lines, 1):
        tested = find_tested(Marked.of(_LABEL.sub("", line)), idioms)
        if len(tested.candidates) != 1:
            message = gettext("Sentence %(number)d: put 【】 around the one idiom that is tested.")
            raise forms.ValidationError({"text": message % {"number": number}})
        sentences.append({"text": tested.text, "idiom": tested.candidates[0]})
    combinations = [sentence_numbers(option) for option in options]
    if not all(c and max(c) < len(lines) and len(set(c)) == len(c) for c in combinations):
        message = gettext("Each option lists different sentence numbers from 1 to %(last)d.")
        raise forms.ValidationError({"options": message % {"last": len(lines)}})
    return {"sentences": sentences} | ({"options": combinations} if combinations else {})


def _as_fields(draft: Draft) -> dict[str, str]:
    content, options = draft.content, draft.content.get("options", [])
    if "sentences" in content:
        labels = list(CIRCLED) if options else [f"{letter}．" for letter in LETTERS]
        text = "\n".join(map("".join, zip(labels, map(_bracketed, content["sentences"]), strict=False)))
        lines = ["".join(CIRCLED[index] for index in option) for option in options]
    else:
        text = content["text"]
        lines = [option if isinstance(option, str) else "  ".join(option) for option in options]
    return {
        "kind": content.get("ask", "cloze"),
        "text": text,
        "options": "\n".join(f"{letter}．{line}" for letter, line in zip(LETTERS, lines, strict=False)),
        "key": key_text(draft.answer),
        "explanation": draft.explanation,
    }


def _bracketed(sentence: dict[str, str]) -> str:
    text, idiom = sentence["text"].replace("\n", ""), sentence["idiom"]
    return text.replace(idiom, f"【{idiom}】", 1) if idiom else text
