import re
from pathlib import PurePath
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from quiz.accounts.models import User
from quiz.idioms.models import Level
from quiz.idioms.queries import all_idiom_texts
from quiz.papers.importing import ImportRefused, Reading
from quiz.papers.importing.limits import MAX_FILE_BYTES, check_file_size
from quiz.papers.importing.normalise import HAN, clean_text
from quiz.papers.reader_process import read_apart
from quiz.problems.models import Kind, Problem, ProblemSet

from .changes import MAX_TITLE_LENGTH
from .drawing import stock

MAX_DRAWN = 200


class TitleField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(label=_("Title"), max_length=MAX_TITLE_LENGTH, **options)

    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Choose a file"),
        required=False,
        help_text=_(
            "Word, PDF, Excel, CSV, text, GIFT or JSON, up to 10 MB. A whole exam is fine; a scan is not."
        ),
        widget=forms.FileInput({"data-largest": MAX_FILE_BYTES}),
    )
    text = forms.CharField(
        label=_("Or paste the questions"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 9, "lang": "zh"}),
        help_text=_("From a web page, a document or a spreadsheet, with the keys if you have them."),
    )

    def __init__(self, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files)
        self.fields["text"].validators.clear()  # the reader drops the null characters that PDFs leave

    def clean(self) -> None:
        if self.errors:
            return
        file, text = self.cleaned_data["file"], self.cleaned_data["text"]
        if bool(file) == bool(text.strip()):
            raise forms.ValidationError(gettext("Choose a file or paste text: one of the two."))
        try:
            if file:
                check_file_size(file.size)
            self.reading: Reading = read_apart(file.read() if file else text, all_idiom_texts())
        except ImportRefused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        name = PurePath(file.name).stem if file else gettext("Pasted questions")
        self.title = one_line(self.reading.title or name)


class DestinationForm(forms.Form):
    """Where problems go: into one of the teacher's sets, or into a new one with this title."""

    title = TitleField(required=False)
    into = forms.ModelChoiceField(
        ProblemSet.objects.none(), label=_("Save into"), required=False, empty_label=_("A new set")
    )

    def offer(self, sets: QuerySet[ProblemSet]) -> None:
        if sets.exists():
            self.fields["into"].queryset = sets.order_by("-pk")  # type: ignore[attr-defined]
        else:
            del self.fields["into"]

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["title"] or self.cleaned_data.get("into")):
            self.add_error("title", gettext("Give the new set a title."))


class SaveForm(DestinationForm):
    def __init__(self, owner: User, data: Any = None, title: str = "", into: int | None = None) -> None:
        super().__init__(data, initial={"title": title, "into": into})
        self.offer(owner.problem_sets.all())


class MoveForm(DestinationForm):
    # Not a ModelMultipleChoiceField, which would hand SQLite an id too large for it.
    chosen = forms.TypedMultipleChoiceField(
        coerce=int, error_messages={"required": _("Tick the problems to move.")}
    )

    def __init__(self, origin: ProblemSet, data: Any = None) -> None:
        super().__init__(data)
        self.problems = origin.problems.order_by("position", "pk")
        self.fields["chosen"].choices = self.problems.values_list("pk", "position")  # type: ignore[attr-defined]
        self.fields["title"].label = _("Title of the new set")
        self.fields["into"].label = _("Move the ticked problems to")
        self.offer(origin.owner.problem_sets.exclude(pk=origin.pk))

    def clean_chosen(self) -> list[Problem]:
        return list(self.problems.filter(pk__in=self.cleaned_data["chosen"]))


class SetForm(forms.ModelForm):
    title = TitleField()
    is_shared = forms.BooleanField(
        label=_("Share this set"),
        required=False,
        help_text=_("Everyone who may teach on this site can then see it with its keys, and copy it."),
    )

    class Meta:
        model = ProblemSet
        fields = ["title", "is_shared"]

    def __init__(self, data: Any = None, instance: ProblemSet | None = None) -> None:
        super().__init__(data, instance=instance)


def offer_stock(form: forms.BaseForm) -> None:
    """Give its fields `kind` and `level` the choices that the bank has problems for."""
    held = {value for pair in stock() for value in pair}
    for name, choices in (("kind", Kind.choices), ("level", Level.choices)):
        offered = [(value, label) for value, label in choices if value in held]
        form.fields[name].choices = [("", _("Any")), *offered]  # type: ignore[attr-defined]


def check_stock(form: forms.BaseForm) -> None:
    kind, level = form.cleaned_data.get("kind"), form.cleaned_data.get("level")
    if kind and level and (kind, level) not in (pairs := stock()):
        levels = [str(label) for value, label in Level.choices if (kind, value) in pairs]
        message = gettext("The bank has this kind of question only at these levels: %(levels)s.")
        form.add_error("level", message % {"levels": " / ".join(levels)})


class DrawForm(DestinationForm):
    kind = forms.ChoiceField(label=_("Kind of question"), required=False)
    level = forms.TypedChoiceField(label=_("Level"), required=False, coerce=int, empty_value=None)
    count = forms.IntegerField(label=_("Number of problems"), min_value=1, max_value=MAX_DRAWN, initial=10)
    idioms = forms.CharField(
        label=_("Or list the idioms to test"),
        required=False,
        max_length=20 * MAX_DRAWN,
        widget=forms.Textarea({"rows": 3, "lang": "zh"}),
        help_text=_("Each gets one problem, whatever the level and number above."),
    )

    field_order = ["into", "title"]

    def __init__(self, data: Any = None, owner: User | None = None, into: str | None = None) -> None:
        super().__init__(data, initial={"into": into})
        self.offer(ProblemSet.objects.filter(owner=owner))
        offer_stock(self)

    def clean(self) -> None:
        super().clean()
        if not self.cleaned_data.get("idioms"):
            check_stock(self)

    def clean_idioms(self) -> list[str]:
        text = clean_text(self.cleaned_data["idioms"]).replace(",", "，")
        known = all_idiom_texts() if "，" in text else set()
        runs = re.findall(f"[{HAN}]+(?:，[{HAN}]+)*", text)
        idioms = list(
            dict.fromkeys(idiom for run in runs for idiom in ([run] if run in known else run.split("，")))
        )
        if (text and not idioms) or len(idioms) > MAX_DRAWN:
            message = gettext("List 1 to %(most)d idioms in Chinese characters.")
            raise forms.ValidationError(message % {"most": MAX_DRAWN})
        return idioms
