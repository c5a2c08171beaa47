from django.contrib import admin
from django.forms import ModelForm

from quiz.idioms.bundled import BundledAdmin
from quiz.problems.models import Problem, ProblemSet
from quiz.sets.admin_form import ProblemAdminForm


@admin.register(Problem)
class ProblemAdmin(BundledAdmin):
    form = ProblemAdminForm
    list_display = ("__str__", "kind", "idiom", "level", "problem_set", "is_retired")
    list_filter = ("kind", "level", "is_bundled", "is_retired")
    list_select_related = ("problem_set",)
    search_fields = ("idiom", "content__text")

    def edited_fields(self, form: ModelForm) -> list[str]:
        changed = set(form.changed_data)
        if changed & {"passage", "text", "ask", "options", "answer"}:
            # These only make sense together, so a later release must change none of them.
            changed |= {"content", "key", "kind", "idiom", "random_distractors", "also_accepted"}
            changed |= {"translation"}
        if changed & {"content", "explanation", "explanation_en"}:
            changed |= {"reasons", "explanation", "explanation_en"}
        return [field.name for field in Problem._meta.fields if field.name in changed]


@admin.register(ProblemSet)
class ProblemSetAdmin(admin.ModelAdmin):
    list_display = ("title", "owner", "is_shared", "created_at")
    raw_id_fields = ("owner",)
