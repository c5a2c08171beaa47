import json
from typing import Any

from django.core.management import BaseCommand, CommandError

from quiz.idioms.content import read_idiom_content
from quiz.idioms.content_files import ContentError
from quiz.problems.content import problem_records, read_problem_content


class Command(BaseCommand):
    help = "Print the bundled problems as JSON lines, with their keys and explanations."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            records = problem_records(read_problem_content(), read_idiom_content())
        except ContentError as error:
            raise CommandError(error) from error
        for slug, record in records.items():
            rest = {
                name: record[name] for name in ("level", "kind", "explanation", "explanation_en", "reasons")
            }
            line = {"id": slug, **record["content"], "answer": record["key"], **rest}
            self.stdout.write(json.dumps(line, ensure_ascii=False))
