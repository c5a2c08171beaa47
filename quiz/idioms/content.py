"""The entries written for this project: core and modern idioms, stories, misuses and variants."""

from dataclasses import dataclass

from quiz.compatibility.finder import names_moved_from
from quiz.idioms.content_files import Bilingual, Record, Text, read_files, read_records
from quiz.idioms.models import Connotation, Level, MisuseKind, OriginKind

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


class Misuse(Bilingual):
    kind: MisuseKind
    right: Text
    wrong: Text


@dataclass(frozen=True)
class IdiomContent:
    entries: dict[str, OwnEntry]
    stories: dict[str, Story]
    misuses: dict[str, Misuse]
    # Variant spelling to usual spelling.
    variants: dict[str, str]


def read_idiom_content() -> IdiomContent:
    return IdiomContent(
        entries=read_records("idioms/*.toml", OwnEntry),
        stories=read_records("stories/*.toml", Story),
        misuses=read_records("misuse/*.toml", Misuse),
        variants={k: v for _, table in read_files("variants.toml") for k, v in table.items()},
    )
