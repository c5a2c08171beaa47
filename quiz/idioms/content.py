"""The entries written here: core and modern idioms, stories, misuses, variants and groups."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from quiz.compatibility.finder import names_moved_from
from quiz.idioms.content_files import Bilingual, Clued, Record, Text, read_files, read_records
from quiz.idioms.models import MOST_COMPARED, Connotation, Level, MisuseKind, OriginKind

__getattr__ = names_moved_from(__name__)


class Synonym(Bilingual):
    idiom: Text


class OwnEntry(Record):
    level: Level | None = None
    pinyin: Text
    definition: Text
    english: Text
    literal: Text
    connotation: Connotation
    usage: Bilingual | None = None
    synonyms: list[Synonym] = []


class Story(Bilingual):
    kind: OriginKind
    source: Text


class Use(Clued):
    text: Text


class AskedUses(Record):
    right: Use
    wrong: Use


class Misuse(Bilingual):
    kind: MisuseKind
    # The entry page shows these two, so quizzes ask two others.
    right: Text
    wrong: Text
    asked: AskedUses


class Confusables(Bilingual):
    """`zh` and `en` say what the members share; each member's own say what sets it apart."""

    members: Annotated[dict[Text, Bilingual], Field(min_length=2, max_length=MOST_COMPARED)]


@dataclass(frozen=True)
class IdiomContent:
    entries: dict[str, OwnEntry]
    stories: dict[str, Story]
    misuses: dict[str, Misuse]
    # Variant spelling to usual spelling.
    variants: dict[str, str]
    confusables: dict[str, Confusables] = field(default_factory=dict)
    examples: dict[str, Bilingual] = field(default_factory=dict)


def read_idiom_content() -> IdiomContent:
    return IdiomContent(
        entries=read_records("idioms/*.toml", OwnEntry),
        stories=read_records("stories/*.toml", Story),
        misuses=read_records("misuse/*.toml", Misuse),
        variants={k: v for _, table in read_files("variants.toml") for k, v in table.items()},
        confusables=read_records("confusables.toml", Confusables),
        examples=read_records("examples/*.toml", Bilingual),
    )
