from django.contrib import admin
from django.forms import ModelForm, ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from quiz.idioms.bundled import BundledAdmin
from quiz.idioms.content import Synonym
from quiz.idioms.models import Idiom, Variant


class SpellingAdmin(BundledAdmin):
    def get_readonly_fields(self, request: HttpRequest, obj: Idiom | Variant | None = None) -> list[str]:
        # Loading finds a bundled row by its text.
        return ["text"] if obj and obj.is_bundled else []


class IdiomForm(ModelForm):
    def clean_synonyms(self) -> list[dict[str, str]]:
        try:
            synonyms = TypeAdapter(list[Synonym]).validate_python(self.cleaned_data["synonyms"] or [])
        except ValueError as error:
            raise ValidationError(_('Give a list in which each item has "idiom", "zh" and "en".')) from error
        return [synonym.model_dump() for synonym in synonyms]


@admin.register(Idiom)
class IdiomAdmin(SpellingAdmin):
    form = IdiomForm
    list_display = ("text", "pinyin", "level", "definition")
    list_filter = ("level", "connotation", "origin_kind", "misuse_kind")
    search_fields = ("text", "traditional", "search_letters")
    ordering = ("-frequency",)


@admin.register(Variant)
class VariantAdmin(SpellingAdmin):
    list_display = ("text", "idiom")
    search_fields = ("text", "idiom__text")
    autocomplete_fields = ("idiom",)

    def edited_fields(self, form: ModelForm) -> list[str]:
        return ["idiom_id"] if form.has_changed() else []
