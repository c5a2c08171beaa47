import json
from typing import Any

from django.core.management import BaseCommand, CommandError

from quiz.idioms.content import read_idiom_content
from quiz.idioms.content_files import ContentError
from quiz.idioms.lists import bundled_lists
from quiz.idioms.loading import idiom_records
from quiz.problems.content import problem_records, read_problem_content
from quiz.problems.content_checks import faults, list_faults


class Command(BaseCommand):
    help = "Validate the bundled content and print its counts as JSON."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            idioms, problems = read_idiom_content(), read_problem_content()
            problem_records(problems, idioms)
            dictionary = idiom_records(idioms)
            lists = bundled_lists()
        except ContentError as error:
            raise CommandError(error) from error
        if found := [*faults(idioms, problems, dictionary), *list_faults(lists, dictionary)]:
            raise CommandError("\n".join(found))
        counts = {
            "idioms": len(dictionary),
            "core": sum(entry.level is not None for entry in idioms.entries.values()),
            "cloze": len(problems.clozes),
            "misused": len(idioms.misuses),
            "stories": len(idioms.stories),
            "examples": len(idioms.examples),
            "translations": len(problems.translations),
            "passages": len(problems.passages),
            "write_in": len(problems.write_ins),
            "confusable_groups": len(idioms.confusables),
            "coherence": len(problems.groups),
            "lists": len(lists),
            "variants": len(idioms.variants),
        }
        self.stdout.write(json.dumps(counts))
