import re
import tomllib
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from quiz.idioms.script import to_traditional

LOCALE = Path(settings.LOCALE_PATHS[0])
SOURCE, TARGET = (LOCALE / name / "LC_MESSAGES" / "django.po" for name in ("zh_Hans", "zh_Hant"))
# A translation, with the quoted lines that continue it.
_TRANSLATION = re.compile(r'^msgstr.*(?:\n".*)*', re.MULTILINE)


def traditional_catalogue() -> str:
    terms = tomllib.loads((LOCALE / "taiwan_terms.toml").read_text(encoding="utf-8"))
    term = re.compile("|".join(sorted(terms, key=len, reverse=True)))
    converted = _TRANSLATION.sub(
        lambda lines: to_traditional(term.sub(lambda word: terms[word[0]], lines[0])),
        SOURCE.read_text(encoding="utf-8"),
    )
    return converted.replace("Language: zh_Hans", "Language: zh_Hant")


class Command(BaseCommand):
    help = "Write the traditional Chinese catalogue from the simplified one. Run compilemessages afterwards."

    def handle(self, **options: Any) -> None:
        TARGET.write_text(traditional_catalogue(), encoding="utf-8")
