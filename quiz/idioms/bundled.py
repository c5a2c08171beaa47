"""Rows that come from the bundled content, and updating them without undoing the admin's edits."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.contrib import admin
from django.db import connections, models, router, transaction
from django.forms import ModelForm
from django.http import HttpRequest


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
    _insert(
        model, (model(is_bundled=True, **{key_field: k}, **r) for k, r in records.items() if k not in known)
    )


def _insert(model: type[Bundled], rows: Iterable[Bundled]) -> None:
    """Like `bulk_create`, which takes several times as long to compile SQL for the dictionary's rows."""
    database = connections[router.db_for_write(model)]
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    table = database.ops.quote_name(model._meta.db_table)
    columns = ", ".join(database.ops.quote_name(str(field.column)) for field in fields)
    values = [
        [field.get_db_prep_save(field.pre_save(row, True), database) for field in fields] for row in rows
    ]
    with transaction.atomic(database.alias), database.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})", values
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
