from argparse import ArgumentParser
from typing import Any

from recommender.management.base import ModelCommand
from recommender.training import command


class Command(ModelCommand):
    help = "Train a model from sentence files, on a GPU if there is one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        command.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        command.run(options, lambda line: self.stderr.write(line, style_func=str))
