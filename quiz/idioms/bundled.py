"""Rows that come from the bundled content, and updating them without undoing the admin's edits."""

from collections.abc import Mapping
from typing import Any

from django.contrib import admin
from django.db import models
from django.forms import ModelForm
from django.http import HttpRequest

from quiz.prepared import insert


class Bundled(models.Model):
    is_bundled = models.BooleanField(default=False, editable=False)
    edited_fields = models.JSONField(default=list, editable=False)

    class Meta:
        abstract = True


def sync(model: type[Bundled], key_field: str, records: Mapping[str, Mapping[str, Any]]) -> None:
    """Create the missing rows, and update the others in every field that nobody has edited."""
    rows: models.QuerySet[Any] = model._default_manager.exclude(**{key_field: None})
    known = set()
    changes = []
    for row in rows.values().iterator():
        known.add(row[key_field])
        record = records.get(row[key_field], {})
        changed = {f: v for f, v in record.items() if row[f] != v and f not in row["edited_fields"]}
        if changed or (record and not row["is_bundled"]):
            changes.append((row["id"], changed))
    for pk, changed in changes:
        rows.filter(pk=pk).update(is_bundled=True, **changed)
    insert(
        model, (model(is_bundled=True, **{key_field: k}, **r) for k, r in records.items() if k not in known)
    )


class BundledAdmin(admin.ModelAdmin):
    def edited_fields(self, form: ModelForm) -> list[str]:
        return form.changed_data

    def save_model(self, request: HttpRequest, obj: Bundled, form: ModelForm, change: bool) -> None:
        obj.edited_fields = sorted({*obj.edited_fields, *self.edited_fields(form)})
        super().save_model(request, obj, form, change)

    def has_delete_permission(self, request: HttpRequest, obj: Bundled | None = None) -> bool:
        # The next load would bring a bundled row back.
        return not (obj and obj.is_bundled) and super().has_delete_permission(request, obj)
