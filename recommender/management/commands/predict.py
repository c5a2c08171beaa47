import json
from argparse import ArgumentParser
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from recommender.datafiles import Abstention, parse_problems, read_lines
from recommender.interface import Prediction
from recommender.loading import load
from recommender.management.base import ModelCommand
from recommender.problems import Coherence, Problem, ProblemError

LINES_AT_ONCE = 64


class Command(ModelCommand):
    help = "Answer one problem a line, writing one line of JSON for each."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="JSON lines, the paper's format or ChID's; - for stdin")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        lines = read_lines(options["file"])
        # Read ahead of loading, so that a missing file is reported before any download.
        batch = list(islice(lines, LINES_AT_ONCE))
        model = load(options["model"], weights=options["weights"])
        failures = 0
        while batch:
            parsed = [_parse(number, line) for number, line in batch]
            predictions = iter(model.predict([p for line in parsed if isinstance(line, list) for p in line]))
            for line in parsed:
                if isinstance(line, dict):
                    failures += "error" in line
                    result = line
                else:
                    results = [_to_json(problem, next(predictions)) for problem in line]
                    result = results[0] if len(results) == 1 else {"blanks": results}
                self.stdout.write(json.dumps(result, ensure_ascii=False))
            batch = list(islice(lines, LINES_AT_ONCE))
        if failures:
            raise CommandError(f'{failures} of the lines could not be read; see "error" in their place')


def _parse(number: int, line: str) -> list[Problem] | dict[str, Any]:
    """The line's problems, or else what to write in its place."""
    try:
        return parse_problems(line)
    except Abstention as reason:
        return {"answer": None, "abstained": str(reason)}
    except ProblemError as error:
        # The message may quote the line, and JSON can hold half a surrogate pair, which cannot be printed.
        return {"error": f"line {number}: {error}".encode(errors="replace").decode()}


def _to_json(problem: Problem, prediction: Prediction) -> dict[str, Any]:
    if prediction.answer is None:
        return {"top": prediction.top}
    result = {"answer": prediction.answer, "probabilities": prediction.probabilities}
    if isinstance(problem, Coherence):
        return {**result, "fits": prediction.fits}
    return {**result, "highlights": prediction.attention[prediction.answer]}
