from django.contrib import admin
from django.forms import ModelForm
from django.http import HttpRequest

from quiz.idioms.bundled import BundledAdmin
from quiz.idioms.models import Idiom, Variant


class SpellingAdmin(BundledAdmin):
    def get_readonly_fields(self, request: HttpRequest, obj: Idiom | Variant | None = None) -> list[str]:
        # Loading finds a bundled row by its text.
        return ["text"] if obj and obj.is_bundled else []


@admin.register(Idiom)
class IdiomAdmin(SpellingAdmin):
    list_display = ("text", "pinyin", "level", "definition")
    list_filter = ("level", "connotation", "origin_kind", "misuse_kind")
    search_fields = ("text",)
    ordering = ("-frequency",)


@admin.register(Variant)
class VariantAdmin(SpellingAdmin):
    list_display = ("text", "idiom")
    search_fields = ("text", "idiom__text")
    autocomplete_fields = ("idiom",)

    def edited_fields(self, form: ModelForm) -> list[str]:
        return ["idiom_id"] if form.has_changed() else []
