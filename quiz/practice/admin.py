import json

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from quiz.practice.models import Report


@admin.register(Report)
class ReportAdmin(admin.ModelAdmin):
    list_display = ("problem", "reason", "comment", "created_at", "is_resolved")
    list_editable = ("is_resolved",)
    list_filter = ("is_resolved", "reason")
    list_select_related = ("problem",)
    readonly_fields = ("problem", "as_shown", "their_answers", "reason", "comment", "learner", "created_at")
    fields = (*readonly_fields, "is_resolved")

    @admin.display(description=_("As it was shown"))
    def as_shown(self, report: Report) -> str:
        return json.dumps(report.question.content, ensure_ascii=False)

    @admin.display(description=_("Their answer"))
    def their_answers(self, report: Report) -> str:
        choices = report.learner.answers.filter(question=report.question).values_list("choice", flat=True)
        return " / ".join(map(report.question.form.choice_text, choices))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
