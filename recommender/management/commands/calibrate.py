from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from recommender.datafiles import read_problems, read_uses
from recommender.loading import load
from recommender.management.base import ModelCommand
from recommender.manifest import Manifest
from recommender.problems import Cloze
from recommender.resources import WEIGHTS_DIR
from recommender.training.corpus import is_held_out

FEWEST_EXAMPLES = 20


class Command(ModelCommand):
    help = "Fit a trained model's probabilities on problems that it was not trained on, and store the result."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, help="cloze problems with options and keys")
        parser.add_argument(
            "--judged",
            nargs="+",
            type=Path,
            default=[],
            help='lines of {"idiom", "text", "correct"}; only the idioms that train holds out are used',
        )
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from recommender.training.calibrate import fit_choice, fit_judge, fit_open

        items = [item for path in options["files"] for item in read_problems(path)]
        if (
            sum(isinstance(item.problem, Cloze) and bool(item.problem.options) for item in items)
            < FEWEST_EXAMPLES
        ):
            raise CommandError(f"calibration needs at least {FEWEST_EXAMPLES} cloze problems with options")
        uses = [use for path in options["judged"] for use in read_uses(path) if is_held_out(use.idiom)]
        right = sum(use.correct for use in uses)
        if options["judged"] and min(right, len(uses) - right) < FEWEST_EXAMPLES:
            raise CommandError(
                f"--judged needs {FEWEST_EXAMPLES} right and as many wrong uses of held-out idioms"
            )

        folder = options["weights"] or WEIGHTS_DIR / options["model"]
        solver = load(options["model"], weights=folder)
        manifest = Manifest.read(folder)
        manifest.calibration.choice, manifest.calibration.sharpness = fit_choice(solver, items)
        manifest.calibration.open = fit_open(solver, items)
        if uses:
            manifest.calibration.fit, manifest.reliability = fit_judge(solver, uses)
        manifest.write(folder)
        self.stdout.write(f"Calibrated {manifest.version} in {folder}")
