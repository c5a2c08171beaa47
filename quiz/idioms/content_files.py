"""Reading the TOML files of the bundled content."""

import tomllib
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from django.conf import settings
from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class ContentError(ValueError):
    """The bundled content is faulty; the message says where and why."""


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Bilingual(Record):
    zh: Text
    en: Text


class Clued(Bilingual):
    """An explanation that points at the words of a text which decide the matter."""

    clue: Text


R = TypeVar("R", bound=Record)


def read_files(pattern: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for path in sorted(settings.CONTENT_DIR.glob(pattern)):
        name = str(path.relative_to(settings.CONTENT_DIR))
        try:
            yield name, tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise ContentError(f"{name}: {error}") from error


def read_records(pattern: str, schema: type[R]) -> dict[str, R]:
    """The records of the matching files: tables by their name, and items of arrays by their `id`."""
    records: dict[str, R] = {}
    for name, tables in read_files(pattern):
        for key, fields in _named(name, tables):
            if key in records:
                raise ContentError(f"{name}: {key} is a duplicate")
            try:
                records[key] = schema.model_validate(fields)
            except ValidationError as error:
                causes = (f"{'.'.join(map(str, e['loc']))} {e['msg']}".strip() for e in error.errors())
                raise ContentError(f"{name}: {key}: {'; '.join(causes)}") from error
    return records


def _named(name: str, tables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in tables.items():
        if not isinstance(value, list):
            yield key, value
            continue
        for number, item in enumerate(value, start=1):
            if "id" not in item:
                raise ContentError(f"{name}: {key} number {number} has no id")
            yield item.pop("id"), item
