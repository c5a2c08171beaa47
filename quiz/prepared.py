"""Queries that are compiled once. On the pages that learners wait for, Django spends ten times as long
building a query as the database spends running it."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import cache, wraps
from itertools import count, islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

# Each length of a list makes a query of its own; longer lists are rare.
LONGEST_LIST = 24


@dataclass(frozen=True)
class _Slot:
    index: int


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Make a function that builds a queryset into one that returns its rows.

    It takes ids, texts, times and lists of these, and may only hand them to filters: it is called once, with
    placeholders. An empty list gives no rows.
    """

    @cache
    def compiled(lengths: tuple[int | None, ...]) -> "_Compiled":
        slots = map(_Slot, count())
        groups = [list(islice(slots, length or 1)) for length in lengths]
        query = _Compiled(build(*(RawSQL(", ".join("%s" for _ in group), group) for group in groups)))
        if any(slot not in query.parameters for group in groups for slot in group):
            raise TypeError(f"{build.__name__} must hand each argument to a filter as it is.")
        return query

    @wraps(build)
    def rows(*arguments: Any) -> list[Any]:
        lengths = tuple(len(argument) if isinstance(argument, list) else None for argument in arguments)
        if 0 in lengths:
            return []
        if any(length and length > LONGEST_LIST for length in lengths):
            return list(build(*arguments))
        return compiled(lengths).run([v for a in arguments for v in (a if isinstance(a, list) else [a])])

    return rows


def first(rows: Iterable[Any]) -> Any:
    return next(iter(rows), None)


class _Compiled:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self.queryset = queryset
        self.compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        converters = self.compiler.get_converters([column for column, _, _ in self.compiler.select])
        self.compiler.get_converters = lambda columns: converters

    def run(self, values: list[Any]) -> list[Any]:
        """Django runs the query and builds the rows as always, through a compiler whose work is done."""
        connection = connections[DEFAULT_DB_ALIAS]
        adapt = connection.ops.adapt_datetimefield_value
        values = [adapt(value) if isinstance(value, datetime) else value for value in values]
        parameters = [values[p.index] if isinstance(p, _Slot) else p for p in self.parameters]
        compiler = copy(self.compiler)
        compiler.connection, compiler.as_sql = connection, lambda: (self.sql, parameters)
        queryset: Any = self.queryset.all()
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset)
