from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from quiz.idioms.content_files import ContentError
from quiz.idioms.models import Idiom
from quiz.problems.loading import content_is_current, load_content
from quiz.problems.models import Problem


class Command(BaseCommand):
    help = "Load the dictionary and the bundled problems. Answers and edits made in the admin are kept."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--force", action="store_true", help="load even if nothing has changed")

    def handle(self, *args: Any, force: bool, **options: Any) -> None:
        if content_is_current() and not force:
            return
        self.stderr.write("Loading the dictionary and the problems…", style_func=str)
        try:
            load_content()
        except ContentError as error:
            raise CommandError(error) from error
        counts = f"{Idiom.objects.count():,} idioms and {Problem.objects.bank().count():,} problems."
        self.stderr.write(counts, style_func=str)
