import re
import uuid
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from quiz.classes.limits import MAX_EXPLANATION_LENGTH, MAX_NAME_LENGTH, MAX_ROSTER_LENGTH, MAX_WEIGHT
from quiz.classes.members import check_class_name, check_room
from quiz.classes.models import Classroom, Item, Member
from quiz.classes.regrading import typed_blanks
from quiz.classes.roster import Roster, clean_name, read_roster
from quiz.idioms.display import in_reader_script
from quiz.problems.keys import Key, plain_characters
from quiz.problems.labels import letter
from quiz.problems.models import ProblemCopy
from recommender.problems import MAX_IDIOM_LENGTH


class NameField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_NAME_LENGTH, **kwargs)

    def to_python(self, value: Any) -> str:
        return clean_name(super().to_python(value) or "")


class NewClassForm(forms.Form):
    name = forms.CharField(label=_("Name of the class"), max_length=100)
    # The set that the teacher was about to assign.
    set = forms.IntegerField(required=False, min_value=1)


class ClassForm(forms.ModelForm):
    class Meta:
        model = Classroom
        fields = ("name", "is_joinable")

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        check_class_name(self.instance.teacher.classrooms.exclude(pk=self.instance.pk), name)
        return name


class JoinForm(forms.Form):
    name = NameField(label=_("Your name, as your teacher knows it"))


class RenameForm(forms.Form):
    name = NameField(label=_("Name"))

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data, initial={"name": member.name})
        self.member = member

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if self.member.classroom.members.filter(name=name).exclude(pk=self.member.pk).exists():
            raise ValidationError(_("Another pupil in this class has this name."))
        return name


class RosterForm(forms.Form):
    roster = forms.CharField(
        label=_("Names"),
        max_length=MAX_ROSTER_LENGTH,
        # A leading tab is an empty cell.
        strip=False,
        widget=forms.Textarea({"rows": 10}),
        help_text=_("Paste from Excel, Word or WeChat. Numbering and other columns do no harm."),
    )

    def clean_roster(self) -> Roster:
        roster = read_roster(self.cleaned_data["roster"])
        if not roster.names:
            raise ValidationError(_("No names were found. Put one name on each line."))
        check_room(len(roster.names))
        return roster


class IssueForm(forms.Form):
    """The names that the teacher left ticked in the preview."""

    names = forms.Field(
        widget=forms.MultipleHiddenInput, error_messages={"required": _("Tick at least one name.")}
    )
    # Those that a removed pupil had too, but that now belong to someone else.
    namesakes = forms.Field(widget=forms.MultipleHiddenInput, required=False)
    form_token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)

    def clean_names(self) -> list[str]:
        check_room(len(self.cleaned_data["names"]))
        return [NameField().clean(name) for name in self.cleaned_data["names"]]


class AcceptedField(forms.CharField):
    """The idioms that one blank accepts. A comma parts nothing, since some idioms hold one."""

    def clean(self, value: Any) -> list[str]:
        parts = re.split(r"[\s/／、;；]+", super().clean(value))
        idioms = list(dict.fromkeys(part for part in parts if plain_characters(part)))
        if not idioms or any(plain_characters(idiom).isascii() for idiom in idioms):
            raise ValidationError(_("Write the idiom in Chinese characters."))
        if any(len(idiom) > MAX_IDIOM_LENGTH for idiom in idioms):
            raise ValidationError(
                _("An answer has at most %(limit)d characters.") % {"limit": MAX_IDIOM_LENGTH}
            )
        return idioms


class KeyForm(forms.Form):
    def __init__(self, data: Any, item: ProblemCopy) -> None:
        super().__init__(data)
        shape, form = item.question.shape, item.question.form
        if shape.choice_count:
            options = [
                (i, f"{letter(i)} {in_reader_script(form.option_text(i))}") for i in range(shape.choice_count)
            ]
            self.fields["key"] = forms.TypedChoiceField(
                label=_("Key"), choices=options, coerce=int, initial=item.key, widget=forms.RadioSelect
            )
            return
        for number, accepted in enumerate(item.key, 1):
            self.fields[f"blank_{number}"] = AcceptedField(
                label=_("Blank %(number)s") % {"number": number},
                initial=" / ".join(accepted),
                max_length=2000,
                help_text=_("Part the accepted idioms with a slash."),
            )

    def key(self) -> Key:
        return self.cleaned_data["key"] if "key" in self.fields else list(self.cleaned_data.values())


class ExplanationForm(forms.Form):
    explanation = forms.CharField(
        label=_("Explanation"),
        required=False,
        max_length=MAX_EXPLANATION_LENGTH,
        widget=forms.Textarea({"rows": 4}),
    )
    explanation_en = forms.CharField(
        label=_("Explanation in English"),
        required=False,
        max_length=MAX_EXPLANATION_LENGTH,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("Pupils who use the site in English see this one, unless it is empty."),
    )

    def __init__(self, data: Any, item: ProblemCopy, is_outdated: bool = False) -> None:
        super().__init__(data, initial={name: getattr(item, name) for name in self.base_fields})
        if is_outdated and item.explanation:
            # Or a teacher who mends only the Chinese would bring the outdated English back.
            self.initial["explanation_en"] = ""


class WeightsForm(forms.Form):
    def __init__(self, data: Any, items: list[Item]) -> None:
        super().__init__(data)
        self.items = items
        for item in items:
            self.fields[f"weight_{item.number}"] = forms.IntegerField(
                min_value=0, max_value=MAX_WEIGHT, initial=item.weight
            )
            if typed_blanks(item.key):
                self.fields[f"by_blank_{item.number}"] = forms.BooleanField(
                    required=False, initial=bool(item.blanks)
                )

    def clean(self) -> None:
        if not self.errors and not any(self.weights().values()):
            raise ValidationError(_("At least one question must be worth a mark."))

    def rows(self) -> list[tuple[Item, forms.BoundField, forms.BoundField | None]]:
        return [
            (
                item,
                self[f"weight_{item.number}"],
                self[f"by_blank_{item.number}"] if typed_blanks(item.key) else None,
            )
            for item in self.items
        ]

    def weights(self) -> dict[int, int]:
        return {item.number: self.cleaned_data[f"weight_{item.number}"] for item in self.items}

    def by_blank(self) -> set[int]:
        return {item.number for item in self.items if self.cleaned_data.get(f"by_blank_{item.number}")}
