"""The bundled lists of idioms to study: a syllabus's, and those on a theme."""

from functools import cache
from typing import Annotated, Literal

from pydantic import Field

from quiz.idioms.content_files import Bilingual, Text, read_records


class BundledList(Bilingual):
    """`zh` and `en` are its title."""

    kind: Literal["syllabus", "theme"]
    idioms: Annotated[list[Text], Field(min_length=1)]


@cache
def bundled_lists() -> dict[str, BundledList]:
    return read_records("lists/*.toml", BundledList)
