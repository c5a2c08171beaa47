from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from recommender.datafiles import Use, read_counts, read_notes, read_problems, read_uses
from recommender.lexicon import own_connotations
from recommender.loading import load
from recommender.management.base import ModelCommand
from recommender.manifest import Manifest, checksum
from recommender.priors import CONNOTATIONS, PRIORS_FILE, Priors
from recommender.problems import Cloze
from recommender.resources import RESOURCE_DIR, WEIGHTS_DIR
from recommender.training.corpus import is_for_calibration, is_held_out, read_exams
from recommender.training.overlap import Exclusion

FEWEST_EXAMPLES = 20


class Command(ModelCommand):
    help = "Fit a trained model's probabilities on problems that it was not trained on, and store the result."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, help="cloze problems with options and keys")
        for flag, meaning in {
            "--exams": "keyed exam clozes: all are counted, and those that train holds out are fitted on",
            "--notes": 'lines of {"idiom", "mistaken_for", "means", "connotation"}, for the writing check',
            "--examples": 'lines of {"idiom", "text", "correct"}, for the writing check to compare with',
            "--judged": "such lines to fit on; only idioms that a first training holds out are used",
            "--coherence": "keyed coherence problems that were not trained on; every sentence is used",
            "--passages": "keyed clozes, whose keys are further correct uses for the writing check",
        }.items():
            parser.add_argument(flag, nargs="+", type=Path, default=[], help=meaning)
        parser.add_argument("--counts", type=Path, help="lines of an idiom, a tab, and how often it occurs")
        parser.add_argument("--cache", type=Path, help="bert only: the file that train --cache keeps")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from recommender.networks.bert import Bert
        from recommender.storage import CONTRASTS_FILE, save_contrasts
        from recommender.training.calibrate import contrasts_of, fit_gated_choice, fit_judge, fit_open
        from recommender.training.states import StateCache

        items = [item for path in options["files"] for item in read_problems(path)]
        if (
            sum(isinstance(item.problem, Cloze) and bool(item.problem.options) for item in items)
            < FEWEST_EXAMPLES
        ):
            raise CommandError(f"calibration needs at least {FEWEST_EXAMPLES} cloze problems with options")
        judged = _judged(options["judged"], options["coherence"])
        passages = [use for path in options["passages"] for use in read_uses(path)]
        if passages and not judged:
            raise CommandError("--passages needs --judged or --coherence")
        excluded = [RESOURCE_DIR / "fixtures", *options["files"]] if options["exams"] else []
        exams = read_exams(options["exams"], Exclusion(excluded))

        folder = options["weights"] or WEIGHTS_DIR / options["model"]
        solver = load(options["model"], weights=folder)
        network, priors = solver.reader.network, solver.reader.priors
        if options["cache"] and isinstance(network, Bert):
            network.cached_states = StateCache(network, folder, options["cache"])
        if exams:
            priors.offered.clear()
            priors.keyed.clear()
            for problem, answer in exams:
                priors.count_exam(problem, answer)
        if options["counts"]:
            priors.occurrences = Counter(read_counts(options["counts"]))
        if options["notes"]:
            _take_notes(priors, options["notes"])

        manifest = Manifest.read(folder)
        if contrasts := contrasts_of(solver.reader, _examples(options["examples"], judged)):
            solver.reader.misuse.contrasts = contrasts
            save_contrasts(contrasts, folder)
            manifest.checksums[CONTRASTS_FILE] = checksum(folder / CONTRASTS_FILE)
        held_out = [item for item in exams if is_for_calibration(item)]
        manifest.calibration = fit_gated_choice(solver, items, held_out)
        manifest.calibration.open = fit_open(solver, items)
        if judged:
            manifest.calibration.fit, manifest.reliability = fit_judge(solver, judged, passages)
        priors.write(folder)
        manifest.checksums[PRIORS_FILE] = checksum(folder / PRIORS_FILE)
        manifest.write(folder)
        self.stdout.write(f"Calibrated {manifest.version} in {folder}")


def _judged(sentence_files: list[Path], coherence_files: list[Path]) -> list[Use]:
    uses = [use for path in sentence_files for use in read_uses(path) if is_held_out(use.idiom)]
    uses += [use for path in coherence_files for use in read_uses(path) if use.judged]
    right = sum(use.correct for use in uses)
    if (sentence_files or coherence_files) and min(right, len(uses) - right) < FEWEST_EXAMPLES:
        raise CommandError(
            f"--judged and --coherence need {FEWEST_EXAMPLES} right and as many wrong uses of held-out idioms"
        )
    return uses


def _examples(paths: list[Path], fitted_on: list[Use]) -> list[Use]:
    """Without the sentences that are fitted on, which would be compared with themselves."""
    taken = {use.text for use in fitted_on}
    return [use for path in paths for use in read_uses(path) if use.text not in taken]


def _take_notes(priors: Priors, paths: list[Path]) -> None:
    notes = [note for path in paths for note in read_notes(path)]
    labels = own_connotations() | {note.idiom: note.connotation for note in notes if note.connotation}
    priors.connotations = {
        idiom: CONNOTATIONS[label] for idiom, label in labels.items() if label in CONNOTATIONS
    }
    priors.mistaken_for = {note.idiom: note.mistaken_for for note in notes if note.mistaken_for}
    priors.means = {note.idiom: note.means for note in notes if note.means}
