"""What the model's commands share. None of them needs a database."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from recommender.datafiles import DataError
from recommender.interface import ModelUnavailable
from recommender.loading import DEFAULT_MODEL, MODEL_NAMES


class ModelCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--model", choices=MODEL_NAMES, default=DEFAULT_MODEL)
        parser.add_argument(
            "--weights", type=Path, help="a folder written by train (default: the shipped model)"
        )

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (DataError, ModelUnavailable) as error:
            raise CommandError(str(error)) from error
