from django.contrib import admin

from quiz.classes.models import Classroom


@admin.register(Classroom)
class ClassroomAdmin(admin.ModelAdmin):
    """Where the operator hands a class to another teacher, or deletes it."""

    list_display = ("name", "teacher", "created_at")
    search_fields = ("name", "teacher__username")
    raw_id_fields = ("teacher",)
