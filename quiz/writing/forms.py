from django import forms
from django.utils.translation import gettext_lazy as _

from quiz.writing.text import BLANK_MARK, with_standard_blanks
from recommender.problems import BLANK, MAX_TEXT_LENGTH

MAX_LENGTH = 10_000


class WritingForm(forms.Form):
    longest = MAX_LENGTH
    # No maxlength in the browser: it would cut a pasted text off without a word.
    text = forms.CharField(
        label=_("Your text"),
        widget=forms.Textarea({"rows": 4, "lang": "zh"}),
        error_messages={"required": _("Write or paste some Chinese first.")},
    )

    def clean_text(self) -> str:
        text = self.cleaned_data["text"].replace("\r\n", "\n")
        if len(text) > self.longest:
            message = _("The text has %(length)d characters; the limit is %(limit)d. Send it in parts.")
            raise forms.ValidationError(message, params={"length": len(text), "limit": self.longest})
        if not _has_chinese(text):
            raise forms.ValidationError(self.fields["text"].error_messages["required"])
        return text


class SuggestionForm(WritingForm):
    longest = MAX_TEXT_LENGTH - len(BLANK)

    def clean_text(self) -> str:
        # Before the length, or an essay would be told to come in parts.
        if _has_chinese(self.cleaned_data["text"]) and not BLANK_MARK.search(self.cleaned_data["text"]):
            message = _("Mark where the idiom goes with ____, ～ or （ ）, or press “Check my idioms”.")
            raise forms.ValidationError(message)
        text = with_standard_blanks(super().clean_text())
        if text.count(BLANK) > 1:
            message = _("The text has %(count)d blanks. Leave one at a time.")
            raise forms.ValidationError(message, params={"count": text.count(BLANK)})
        return text


class CheckForm(WritingForm):
    def clean_text(self) -> str:
        text = super().clean_text()
        if BLANK in text:
            raise forms.ValidationError(_("The text has a blank. Fill it first, or ask for suggestions."))
        return text


def _has_chinese(text: str) -> bool:
    return any("一" <= character <= "鿿" for character in text)
