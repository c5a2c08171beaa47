from django.contrib import admin
from django.contrib.auth.admin import UserAdmin

from quiz.accounts.models import User


@admin.register(User)
class AccountAdmin(UserAdmin):
    list_display = ("username", "is_teacher", "is_guest", "is_staff", "date_joined")
    list_editable = ("is_teacher",)
    list_filter = ("is_guest", "is_teacher", "is_staff", "is_active")
