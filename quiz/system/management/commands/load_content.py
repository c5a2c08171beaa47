import gc
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from quiz.idioms.content_files import ContentError
from quiz.idioms.models import Idiom
from quiz.problems.loading import content_is_current, load_content
from quiz.problems.models import Problem
from quiz.system.host import FIRST_MODEL
from quiz.system.shipped import store_shipped


class Command(BaseCommand):
    help = "Load the dictionary, the bank and the models' answers to it. Edits made in the admin are kept."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--force", action="store_true", help="load even if nothing has changed")

    def handle(self, *args: Any, force: bool, **options: Any) -> None:
        # Loading makes millions of objects and no cycles; the collector would spend seconds on them.
        gc.set_threshold(1_000_000)
        if force or not content_is_current():
            self._load()
        if settings.PRECOMPUTE_PREDICTIONS:
            store_shipped(*{FIRST_MODEL, settings.RECOMMENDER_MODEL})

    def _load(self) -> None:
        self.stderr.write("Loading the dictionary and the problems…", style_func=str)
        try:
            load_content()
        except ContentError as error:
            raise CommandError(error) from error
        counts = f"{Idiom.objects.count():,} idioms and {Problem.objects.bank().count():,} problems."
        self.stderr.write(counts, style_func=str)
