"""The arguments of `train`."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from recommender.datafiles import DataError
from recommender.loading import DEFAULT_MODEL, MODEL_NAMES
from recommender.resources import RESOURCE_DIR

DEFAULTS: dict[str, dict[str, Any]] = {
    "bilstm": {"epochs": 6, "batch_size": 512, "learning_rate": 4e-3},
    "bert": {"epochs": 6, "batch_size": 512, "learning_rate": 1e-4},
}
TUNING_DEFAULTS: dict[str, Any] = {"epochs": 1, "batch_size": 128, "learning_rate": 5e-5}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        help="sentences: JSON lines (also .gz), idiom,sentence with ～, or ChID",
    )
    add("--model", choices=MODEL_NAMES, default=DEFAULT_MODEL)
    add("--output", type=Path, help="folder for the weights (default: checkpoints/MODEL)")
    add("--definitions", type=Path, nargs="+", default=[], help="further idiom,definition files")
    add("--related", type=Path, help='JSON lines of {"idiom", "synonyms", "antonyms"}, for hard negatives')
    add(
        "--exclude",
        type=Path,
        nargs="+",
        default=[],
        help="leave out sentences that share 12 characters with these files or folders, as with fixtures/",
    )
    add("--epochs", type=_positive(float))
    add("--minutes", type=_positive(float), default=math.inf, help="shorten the schedule to end in this time")
    add("--batch-size", type=_positive(int))
    add("--learning-rate", type=_positive(float))
    add("--seed", type=int, default=0)
    add("--resume", action="store_true", help="go on from the checkpoint in the output folder")
    add("--no-definitions", action="store_true", help="bilstm only: read just the idiom's characters")
    add("--no-attention", action="store_true", help="bilstm only: weigh all words alike")
    add("--start-from", type=Path, help="bert only: tune the top layers of these weights, on the CPU")
    add("--exams", type=Path, nargs="+", default=[], help="with --start-from: keyed clozes with options")
    add("--per-idiom", type=_positive(int), default=20, help="with --start-from: most sentences for an idiom")
    add(
        "--cache",
        type=Path,
        help="with --start-from: file for the lower layers' output (default: in --output)",
    )


def run(options: dict[str, Any], report: Callable[[str], None]) -> None:
    from recommender.training.corpus import gather, gather_for_tuning
    from recommender.training.loop import Plan, train
    from recommender.training.tuning import tune

    model = options["model"]
    if model != "bilstm" and (options["no_definitions"] or options["no_attention"]):
        raise DataError("--no-definitions and --no-attention need --model bilstm")
    start, exams = options.get("start_from"), options.get("exams")
    if start and model != "bert":
        raise DataError("--start-from needs --model bert")
    if exams and not start:
        raise DataError("--exams needs --start-from")
    defaults = TUNING_DEFAULTS if start else DEFAULTS[model]
    plan = Plan(
        model,
        **{name: options[name] or default for name, default in defaults.items()},
        seed=options["seed"],
        minutes=options["minutes"],
        definitions=not options["no_definitions"],
        attention=not options["no_attention"],
        weight_decay=not start,
    )
    excluded = [RESOURCE_DIR / "fixtures", *options["exclude"]]
    output = options["output"] or Path("checkpoints") / model
    if start:
        data = gather_for_tuning(options["files"], exams or [], excluded, options["per_idiom"])
        output.mkdir(parents=True, exist_ok=True)
        tune(
            data, plan, start, options["cache"] or output / "states.sqlite", output, options["resume"], report
        )
    else:
        corpus = gather(options["files"], options["definitions"], options["related"], excluded)
        report(f"Left out {corpus.excluded:,} sentences that overlap the excluded files")
        train(corpus, plan, output, options["resume"], report)
    report(f"Wrote {output}")


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not 0 < (number := kind(text)) < math.inf:
            raise ValueError
        return number

    return positive_number
