"""Fits the dozen numbers that turn a network's evidence into probabilities."""

import zlib
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from recommender.datafiles import Keyed, Use
from recommender.evaluation import without_options
from recommender.evidence import Evidence, weigh
from recommender.manifest import Reliability
from recommender.problems import Cloze
from recommender.slots import Slot, blank_spans, passage_at
from recommender.solver import Solver

Weights = dict[str, float]
# Each ranks the whole dictionary, so more would only cost memory.
MOST_OPEN_BLANKS = 400
# The alarm is set to go off for about this share of correct sentences.
FALSE_ALARMS = 0.1
FOLDS = 4


def fit_choice(solver: Solver, items: Sequence[Keyed]) -> tuple[Weights, Weights]:
    """The weights of the evidence for an option, and those of a problem's sharpness."""
    clozes = [(p, answer) for p, answer, _ in items if isinstance(p, Cloze) and isinstance(answer, int)]
    with torch.no_grad():
        comparisons = list(solver.compare([cloze for cloze, _ in clozes], {}))
    evidence = pad_sequence([_table(c.evidence) for c in comparisons], batch_first=True)  # (N, options, F)
    difficulty = torch.stack([_table(c.difficulty) for c in comparisons])
    absent = torch.arange(evidence.shape[1]) >= torch.tensor([c.choice_count for c, _ in clozes])[:, None]
    answers = torch.tensor([answer for _, answer in clozes])

    def loss(choice: Tensor, sharpness: Tensor) -> Tensor:
        scores = evidence @ choice * (difficulty @ sharpness).exp()[:, None]
        return cross_entropy(scores.masked_fill(absent, -1e4), answers, reduction="sum")

    choice, sharpness = _minimise(loss, comparisons[0].evidence, comparisons[0].difficulty)
    return choice, sharpness


def fit_open(solver: Solver, items: Sequence[Keyed]) -> Weights:
    reader = solver.reader
    rows = {idiom: row for row, idiom in enumerate(reader.lexicon)}
    blanks = [
        (passage_at(problem.text, blank_spans(problem.text), blank).slot, rows[idiom])
        for problem, idioms, _ in without_options(items)
        if isinstance(problem, Cloze) and not isinstance(idioms, int)
        for blank, idiom in enumerate(idioms)
        if idiom in rows
    ]
    if not blanks:
        return solver.calibration.open
    blanks = blanks[:: len(blanks) // MOST_OPEN_BLANKS + 1]
    with torch.no_grad():
        contexts = reader.read([slot for slot, _ in blanks])
        found = [reader.evidence(context, reader.dictionary)[0] for context in contexts]
    evidence, answers = torch.stack([_table(e) for e in found]), torch.tensor([row for _, row in blanks])
    return _minimise(lambda weights: cross_entropy(evidence @ weights, answers, reduction="sum"), found[0])[0]


def fit_judge(solver: Solver, uses: Sequence[Use]) -> tuple[Weights, Reliability]:
    """Reliability is cross-validated: a sentence meets weights and a threshold fitted on other idioms."""
    with torch.no_grad():
        found = list(solver.reader.use_evidence([(Slot(u.left, u.right), u.idiom) for u in uses], {}))
    evidence = {name: torch.cat([e[name] for e, _, _ in found]) for name in found[0][0]}
    correct = torch.tensor([use.correct for use in uses])

    def fit(chosen: Tensor) -> tuple[Weights, Tensor, Tensor]:
        table, labels = _table(evidence)[chosen], correct[chosen]
        # Right and wrong count alike, whatever their shares in the file.
        balance = torch.where(labels, 0.5 / labels.float().mean(), 0.5 / (~labels).float().mean())
        (weights,) = _minimise(
            lambda w: binary_cross_entropy_with_logits(table @ w, labels.float(), balance, reduction="sum"),
            evidence,
        )
        fits = weigh(evidence, weights).sigmoid()
        return weights, fits, fits[chosen & correct].quantile(FALSE_ALARMS)

    folds = torch.tensor([zlib.adler32(use.idiom.encode()) % FOLDS for use in uses])
    alarms = torch.zeros_like(correct)
    for fold in range(FOLDS):
        _, fits, threshold = fit(folds != fold)
        alarms |= (folds == fold) & (fits < threshold)
    weights, _, threshold = fit(torch.ones_like(correct))
    shares = [threshold, alarms[~correct].float().mean(), alarms[correct].float().mean()]
    limit, caught, false_alarms = (round(share.item(), 3) for share in shares)
    return weights, Reliability(limit, caught, false_alarms, len(uses))


def _table(evidence: Evidence) -> Tensor:
    return torch.stack(list(evidence.values()), dim=-1)


def _minimise(loss: Callable[..., Tensor], *groups: Evidence) -> list[Weights]:
    """One weight for each name of each group, under a weak pull to zero."""
    vectors = [torch.zeros(len(group), requires_grad=True) for group in groups]
    optimizer = torch.optim.LBFGS(vectors, max_iter=100, line_search_fn="strong_wolfe")

    def closure() -> Tensor:
        optimizer.zero_grad()
        total = loss(*vectors) + 0.1 * torch.cat(vectors).square().sum()
        total.backward()
        return total

    optimizer.step(closure)
    return [
        {name: round(weight, 4) for name, weight in zip(group, vector.tolist(), strict=True)}
        for group, vector in zip(groups, vectors, strict=True)
    ]
