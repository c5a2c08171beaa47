"""Corrections to the packaged dictionary that no rule can make."""

from collections.abc import Mapping
from functools import cache

from pydantic import ValidationError

from quiz.idioms.content_files import ContentError, Record, Text, read_files
from quiz.idioms.script import own_spellings


class Corrections(Record):
    # Damaged headword to the idiom. The other tables name idioms by their mended spelling.
    headwords: dict[str, Text] = {}
    # Entry whose spelling exams mark wrong, to the standard spelling.
    misspellings: dict[str, Text] = {}
    pinyin: dict[str, Text] = {}
    definitions: dict[str, Text] = {}
    english: dict[str, Text] = {}
    # Text that is wrong in any entry, to its mending.
    misprints: dict[str, Text] = {}

    @property
    def traditional(self) -> dict[str, str]:
        return own_spellings()


def read_corrections() -> Corrections:
    tables = dict(read_files("corrections.toml")).get("corrections.toml", {})
    try:
        return Corrections.model_validate(tables)
    except ValidationError as error:
        raise ContentError(f"corrections.toml: {error}") from error


def mended_headword(text: str) -> str:
    return _corrections().headwords.get(text, text)


def misspellings() -> Mapping[str, str]:
    """Each entry whose spelling exams mark wrong, with the standard spelling."""
    return _corrections().misspellings


def english_is_written_here(text: str) -> bool:
    return text in _corrections().english


@cache
def _corrections() -> Corrections:
    return read_corrections()
