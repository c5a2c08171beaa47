"""Queries that are compiled once. On the pages that learners wait for, Django spends ten times as long
building a query as the database spends running it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache, wraps
from itertools import count, islice
from operator import itemgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import (
    FlatValuesListIterable,
    ModelIterable,
    ValuesListIterable,
    get_related_populators,
)

# Each length of a list makes a query of its own; longer lists are rare.
LONGEST_LIST = 24

_RowMaker = Callable[[list[Any]], Any]


@dataclass(frozen=True)
class _Slot:
    index: int


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Make a function that builds a queryset into one that returns its rows.

    It takes ids, texts, times and lists of these, and may only hand them to filters: it is called once, with
    placeholders. An empty list gives no rows. A queryset of an unusual kind is built anew each time.
    """

    @cache
    def compiled(lengths: tuple[int | None, ...]) -> "_Compiled | None":
        slots = map(_Slot, count())
        groups = [list(islice(slots, length or 1)) for length in lengths]
        queryset: Any = build(*(RawSQL(", ".join("%s" for _ in group), group) for group in groups))
        if queryset._iterable_class not in _ROW_MAKERS or queryset._prefetch_related_lookups:
            return None
        query = _Compiled(queryset)
        if any(slot not in query.parameters for group in groups for slot in group):
            raise TypeError(f"{build.__name__} must hand each argument to a filter as it is.")
        return query

    @wraps(build)
    def rows(*arguments: Any) -> list[Any]:
        lengths = tuple(len(argument) if isinstance(argument, list) else None for argument in arguments)
        if 0 in lengths:
            return []
        if any(length and length > LONGEST_LIST for length in lengths) or not (query := compiled(lengths)):
            return list(build(*arguments))
        return query.run([v for a in arguments for v in (a if isinstance(a, list) else [a])])

    return rows


def first(rows: Iterable[Any]) -> Any:
    return next(iter(rows), None)


def insert(model: type[Model], rows: Iterable[Model]) -> None:
    """Like `bulk_create` in a fraction of its time, but the rows do not learn their ids."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insertion(model)
    values = [[f.get_db_prep_save(f.pre_save(row, True), database) for f in fields] for row in rows]
    with transaction.atomic(savepoint=False), database.cursor() as cursor:
        cursor.executemany(sql, values)


@cache
def _insertion(model: type[Model]) -> tuple[str, list[Any]]:
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns, slots = ", ".join(quote(str(f.column)) for f in fields), ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({slots})", fields


class _Compiled:
    def __init__(self, queryset: Any) -> None:
        self.compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        self.converters = self.compiler.get_converters([column for column, _, _ in self.compiler.select])
        self.make = _ROW_MAKERS[queryset._iterable_class](self.compiler)

    def run(self, values: list[Any]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        adapt = connection.ops.adapt_datetimefield_value
        values = [adapt(value) if isinstance(value, datetime) else value for value in values]
        parameters = [values[p.index] if isinstance(p, _Slot) else p for p in self.parameters]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, parameters)
            rows = cursor.fetchall()
        return [self.make(row) for row in self.compiler.apply_converters(rows, self.converters)]


def _model_maker(compiler: Any) -> _RowMaker:
    model, columns = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    names = [compiler.select[column][0].target.attname for column in columns]
    relations = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def make(row: list[Any]) -> Any:
        instance = model.from_db(DEFAULT_DB_ALIAS, names, row[columns[0] : columns[-1] + 1])
        for relation in relations:
            relation.populate(row, instance)
        for name, column in compiler.annotation_col_map.items():
            setattr(instance, name, row[column])
        return instance

    return make


_ROW_MAKERS: dict[type, Callable[[Any], _RowMaker]] = {
    ModelIterable: _model_maker,
    ValuesListIterable: lambda compiler: tuple,
    FlatValuesListIterable: lambda compiler: itemgetter(0),
}
