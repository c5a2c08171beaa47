import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser

from quiz.idioms.setup import need_dictionary
from quiz.system.client import system
from quiz.writing.proofreading import check
from recommender.interface import ModelUnavailable
from recommender.loading import MODEL_NAMES


class Command(BaseCommand):
    help = "Find misspelt and misused idioms. One text a line in, one line of JSON out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help='UTF-8; a text with line breaks is a line {"text": "…"}')
        parser.add_argument("--model", choices=MODEL_NAMES, default=settings.RECOMMENDER_MODEL)

    def handle(self, *args: Any, file: Path, model: str, **options: Any) -> None:
        try:
            lines = file.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")
            need_dictionary()
            system.switch_to(model)
        except (OSError, UnicodeDecodeError) as error:
            raise CommandError(f"{file} cannot be read as UTF-8 text: {error}") from error
        except ModelUnavailable as error:
            raise CommandError(error) from error
        failed = 0
        for line in lines:
            result = _proofread(_text_of(line))
            failed += "error" in result
            self.stdout.write(json.dumps(result, ensure_ascii=False))
        if failed:
            raise CommandError(f"{failed} of {len(lines)} texts could not be checked.")


def _text_of(line: str) -> str:
    with suppress(ValueError, RecursionError):
        data = json.loads(line)
        text = data.get("text") if isinstance(data, dict) else data
        return text if isinstance(text, str) else line
    return line


def _proofread(text: str) -> dict[str, Any]:
    try:
        faults = check(text).faults
    except ValidationError as error:
        return {"error": error.messages[0]}
    findings = [
        {
            "start": f.start,
            "end": f.end,
            "kind": "spelling" if f.is_misspelt else "use",
            "suggestions": f.suggestions,
        }
        for f in faults
    ]
    return {"findings": findings}
