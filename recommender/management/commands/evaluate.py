from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from recommender.datafiles import read_answerable
from recommender.evaluation import Report, Share, evaluate
from recommender.loading import load
from recommender.management.base import ModelCommand


class Command(ModelCommand):
    help = "Report accuracy, calibration and the faithfulness of highlights on problems with keys."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path)
        parser.add_argument("--quick", action="store_true", help="skip faithfulness and hidden options")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        sets = [(path, *read_answerable(path)) for path in options["files"]]
        for path, items, abstained in sets:
            if not items and not abstained:
                raise CommandError(f"{path} holds no problems")
        model = load(options["model"], weights=options["weights"])
        for path, items, abstained in sets:
            self.stdout.write(f"{path}: {len(items) + abstained} problems, {model.version}")
            if abstained:
                self.stdout.write(
                    f"  {'abstained':<18} {abstained} (plain and recall questions are not scored)"
                )
            for label, figure in _rows(evaluate(model, items, thorough=not options["quick"])):
                self.stdout.write(f"  {label:<18} {figure}")
            self.stdout.flush()


def _rows(report: Report) -> Iterator[tuple[str, str]]:
    if report.accuracy:
        yield "accuracy", _share(report.accuracy)
        yield "chance", f"{report.chance:.1%}"
        if report.human is not None:
            yield "human", f"{report.human:.1%}"
        yield "calibration error", f"{report.calibration_error:.3f}"
    if report.faithfulness:
        highlighted, random = report.faithfulness
        ratio = f" ({highlighted / random:.1f} times)" if random > 0 else ""
        falls = f"{highlighted:.3f} without the 3 top words, {random:.3f} without 3 random ones"
        yield "faithfulness", f"the probability falls {falls}{ratio}"
    if report.top_1 and report.top_10:
        yield "no options, top 1", _share(report.top_1)
        yield "no options, top 10", _share(report.top_10)


def _share(share: Share) -> str:
    low, high = share.interval
    return f"{share.value:.1%} ({share.hits} of {share.total}; 95% interval {low:.1%} to {high:.1%})"
