import re
import unicodedata

from django import forms
from django.utils.translation import gettext_lazy as _

from quiz.idioms.search import MAX_QUERY_LENGTH, MAX_WILDCARD_RUNS


class SearchForm(forms.Form):
    q = forms.CharField(
        required=False,
        max_length=MAX_QUERY_LENGTH,
        error_messages={"max_length": _("A search can have at most %(limit_value)d characters.")},
    )
    meaning = forms.BooleanField(required=False)

    def clean_q(self) -> str:
        query = self.cleaned_data["q"]
        # Each further * multiplies the ways in which a pattern can be tried.
        if len(re.findall(r"\*+", unicodedata.normalize("NFKC", query))) > MAX_WILDCARD_RUNS:
            message = _("A search can use * at most %(limit)d times.")
            raise forms.ValidationError(message, params={"limit": MAX_WILDCARD_RUNS})
        return query
