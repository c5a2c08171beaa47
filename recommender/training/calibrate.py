"""Fits the few dozen weights that turn a network's evidence into probabilities."""

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from recommender.datafiles import Keyed, Use
from recommender.evaluation import without_options
from recommender.evidence import Evidence, Reader, weigh
from recommender.manifest import Calibration, Reliability
from recommender.problems import Cloze
from recommender.slots import Slot, blank_spans, passage_at
from recommender.solver import WORD, Comparison, Solver, option_scores
from recommender.training.corpus import ExamItem, keyed_clozes

Weights = dict[str, float]
# Each ranks the whole dictionary, so more would only cost memory.
MOST_OPEN_BLANKS = 400
# The threshold lets the alarm go off for this share of correct sentences, to stay under 15% on new ones.
FALSE_ALARMS = 0.125
FOLDS = 8
PENALTY = 0.3
# These add next to nothing, and `frequency` would count a rare idiom against its writer.
UNFITTED = ("frequency", "letters")
_SENTENCE_END = re.compile("(?<=[。！？])")


def fit_choice(solver: Solver, items: Sequence[Keyed]) -> tuple[Weights, Weights]:
    """The weights of the evidence for an option, and those of a problem's sharpness, without a gate."""
    fitted = _fit_options(solver, keyed_clozes(items), [], gated=False)
    return fitted.choice, fitted.sharpness


def fit_gated_choice(solver: Solver, items: Sequence[Keyed], exams: Sequence[ExamItem]) -> Calibration:
    """The solver's calibration with new weights for options. `exams` must be counted in its priors."""
    return _fit_options(solver, keyed_clozes(items), exams, gated=bool(exams))


@torch.no_grad()
def compare_unseen(solver: Solver, exams: Sequence[ExamItem]) -> Iterator[Comparison]:
    """Each item is taken out of the priors while it is compared, or they would give its key away."""
    for problem, answer in exams:
        solver.reader.priors.count_exam(problem, answer, times=-1)
        (comparison,) = solver.compare([problem], {})
        solver.reader.priors.count_exam(problem, answer)
        yield comparison


def _fit_options(
    solver: Solver, items: list[ExamItem], exams: Sequence[ExamItem], gated: bool
) -> Calibration:
    with torch.no_grad():
        comparisons = [*solver.compare([item.problem for item in items], {}), *compare_unseen(solver, exams)]
    return fit_comparisons(comparisons, [item.answer for item in [*items, *exams]], solver.calibration, gated)


def fit_comparisons(
    comparisons: Sequence[Comparison], answers: Sequence[int], before: Calibration, gated: bool
) -> Calibration:
    """Maximises the likelihood of the answers under `option_scores`."""
    names = list(dict.fromkeys(name for comparison in comparisons for name in comparison.evidence))
    zeros = [torch.zeros(len(comparison.attention)) for comparison in comparisons]
    evidence = {
        name: pad_sequence([c.evidence.get(name, z) for c, z in zip(comparisons, zeros, strict=True)], True)
        for name in names
    }  # each (N, options)
    difficulty = {
        name: torch.stack([c.difficulty[name] for c in comparisons])[:, None]
        for name in comparisons[0].difficulty
    }
    absent = pad_sequence(zeros, batch_first=True, padding_value=1).bool()
    groups = {"choice": names, "sharpness": [name for name in difficulty if name != "constant"]}
    if gated:
        groups |= {"gated": [name for name in names if not name.startswith(WORD)], "gate": list(difficulty)}

    def calibration(weights: Sequence[Mapping[str, Any]]) -> Calibration:
        fields: dict[str, Any] = {"gated": {}, "gate": {}, **dict(zip(groups, weights, strict=True))}
        return replace(before, **fields)

    def loss(*vectors: Tensor) -> Tensor:
        weights = [
            dict(zip(g, vector, strict=True)) for g, vector in zip(groups.values(), vectors, strict=True)
        ]
        scores = option_scores(evidence, difficulty, calibration(weights))
        return cross_entropy(scores.masked_fill(absent, -1e4), torch.tensor(answers), reduction="sum")

    return calibration(_minimise(loss, *groups.values()))


def fit_open(solver: Solver, items: Sequence[Keyed]) -> Weights:
    reader = solver.reader
    rows = {idiom: row for row, idiom in enumerate(reader.lexicon)}
    blanks = [
        (passage_at(problem.text, blank_spans(problem.text), blank).slot, rows[idiom])
        for problem, idioms, _ in without_options(items)
        if isinstance(problem, Cloze) and problem.blanks == 1 and not isinstance(idioms, int)
        for blank, idiom in enumerate(idioms)
        if idiom in rows
    ]
    if not blanks:
        return solver.calibration.open
    blanks = blanks[:: len(blanks) // MOST_OPEN_BLANKS + 1]
    with torch.no_grad():
        contexts = reader.read([slot for slot, _ in blanks])
        found = [reader.dictionary_evidence(context)[0] for context in contexts]
    evidence, answers = torch.stack([_table(e) for e in found]), torch.tensor([row for _, row in blanks])
    return _minimise(lambda weights: cross_entropy(evidence @ weights, answers, reduction="sum"), found[0])[0]


@torch.no_grad()
def contrasts_of(reader: Reader, examples: Sequence[Use]) -> dict[str, Tensor]:
    """`MisuseDetector.contrasts`, for the idioms that have both right and wrong examples."""
    blanks: dict[tuple[str, bool], list[Tensor]] = defaultdict(list)
    for use, context in zip(examples, reader.read([Slot(u.left, u.right) for u in examples]), strict=True):
        blanks[use.idiom, use.correct].append(context.blank[0])
    means = {key: torch.stack(vectors).mean(0) for key, vectors in blanks.items()}
    return {
        idiom: mean - means[idiom, False]
        for (idiom, correct), mean in sorted(means.items(), key=lambda item: item[0])
        if correct and (idiom, False) in means
    }


def fit_judge(
    solver: Solver, uses: Sequence[Use], passages: Sequence[Use] = ()
) -> tuple[Weights, Reliability]:
    """`passages` are further correct uses, from running text.

    Reliability is cross-validated: a sentence meets weights and a threshold fitted on other idioms.
    """
    every = [*uses, *map(_in_own_sentence, passages)]
    evidence = {name: values for name, values in _use_evidence(solver, every).items() if name not in UNFITTED}
    correct = torch.tensor([use.correct for use in every])
    in_passage = torch.arange(len(every)) >= len(uses)
    wrong, right = ~correct, correct & ~in_passage
    # Each of the three groups counts alike, whatever its size.
    groups = [group for group in (wrong, right, in_passage) if group.any()]
    balance = torch.stack([group / group.sum() for group in groups]).sum(0) * len(uses) / 2

    def fit(chosen: Tensor) -> tuple[Weights, Tensor, Tensor]:
        table, labels = _table(evidence)[chosen], correct[chosen].float()
        (weights,) = _minimise(
            lambda w: binary_cross_entropy_with_logits(table @ w, labels, balance[chosen], reduction="sum"),
            evidence,
        )
        # Two groups of correct uses against one of wrong uses would double the odds.
        weights["constant"] = round(weights["constant"] - math.log(len(groups) - 1), 4)
        fits = weigh(evidence, weights).sigmoid()
        thresholds = [fits[chosen & group].quantile(FALSE_ALARMS) for group in groups[1:]]
        return weights, fits, torch.stack(thresholds).min()

    folds = torch.tensor([zlib.adler32(use.idiom.encode()) % FOLDS for use in every])
    alarms = torch.zeros_like(correct)
    for fold in range(FOLDS):
        _, fits, threshold = fit(folds != fold)
        alarms |= (folds == fold) & (fits < threshold)
    weights, _, threshold = fit(torch.ones_like(correct))
    caught, false_alarms, *in_passages = (round(alarms[group].float().mean().item(), 3) for group in groups)
    return weights, Reliability(round(threshold.item(), 3), caught, false_alarms, len(uses), *in_passages)


def _in_own_sentence(use: Use) -> Use:
    """As the writing check reads it."""
    return use._replace(left=_SENTENCE_END.split(use.left)[-1], right=_SENTENCE_END.split(use.right)[0])


@torch.no_grad()
def _use_evidence(solver: Solver, uses: Sequence[Use]) -> Evidence:
    found = list(solver.reader.use_evidence([(Slot(u.left, u.right), u.idiom) for u in uses], {}))
    return {name: torch.cat([evidence[name] for evidence, _, _ in found]) for name in found[0][0]}


def _table(evidence: Evidence) -> Tensor:
    return torch.stack(list(evidence.values()), dim=-1)


def _minimise(loss: Callable[..., Tensor], *groups: Collection[str]) -> list[Weights]:
    """One weight for each name of each group, with a weak L2 penalty."""
    vectors = [torch.zeros(len(group), requires_grad=True) for group in groups]
    optimizer = torch.optim.LBFGS(vectors, max_iter=300, line_search_fn="strong_wolfe")

    def closure() -> Tensor:
        optimizer.zero_grad()
        total = loss(*vectors) + PENALTY * torch.cat(vectors).square().sum()
        total.backward()
        return total

    optimizer.step(closure)
    return [
        {name: round(weight, 4) for name, weight in zip(group, vector.tolist(), strict=True)}
        for group, vector in zip(groups, vectors, strict=True)
    ]
