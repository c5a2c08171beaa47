"""Scores a model on problems with keys, through the same interface as the site."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from recommender.datafiles import Keyed
from recommender.interface import Highlight, Prediction, Recommender
from recommender.problems import Cloze

CALIBRATION_BINS = 10
HIDDEN_WORDS = 3


class Share(NamedTuple):
    hits: int
    total: int

    @property
    def value(self) -> float:
        return self.hits / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sound for a few problems and near 0 or 1."""
        z, n, p = 1.96, self.total, self.value
        spread = z * math.sqrt(p * (1 - p) / n + (z / (2 * n)) ** 2)
        centre, scale = p + z * z / (2 * n), 1 + z * z / n
        return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


class Faithfulness(NamedTuple):
    """The mean fall in the chosen option's probability when three words are taken out of the text."""

    highlighted: float
    random: float


@dataclass
class Report:
    accuracy: Share | None = None
    chance: float | None = None
    human: float | None = None
    calibration_error: float | None = None
    faithfulness: Faithfulness | None = None
    # Per blank, with no options to choose from.
    top_1: Share | None = None
    top_10: Share | None = None


def evaluate(model: Recommender, items: Sequence[Keyed], thorough: bool = True) -> Report:
    """Unless `thorough`, leaves out what needs more predictions: faithfulness and hidden options."""
    report = Report()
    choices = [item for item in items if isinstance(item.answer, int)]
    written = [item for item in items if not isinstance(item.answer, int)]
    if choices:
        predictions = model.predict([item.problem for item in choices])
        hits = [p.answer == item.answer for p, item in zip(predictions, choices, strict=True)]
        report.accuracy = Share(sum(hits), len(hits))
        report.chance = fmean(1 / item.problem.choice_count for item in choices)
        humans = [item.human for item in choices if item.human is not None]
        report.human = fmean(humans) if humans else None
        report.calibration_error = calibration_error([max(p.probabilities) for p in predictions], hits)
        if thorough:
            answered = zip((item.problem for item in choices), predictions, strict=True)
            report.faithfulness = faithfulness(model, [(c, p) for c, p in answered if isinstance(c, Cloze)])
            written += without_options(choices)
    if written:
        report.top_1, report.top_10 = _open_accuracy(model, written)
    return report


def without_options(items: Sequence[Keyed]) -> list[Keyed]:
    """The cloze problems, to be answered from the whole dictionary."""
    return [
        Keyed(Cloze(problem.text), problem.options[answer] if isinstance(answer, int) else answer)
        for problem, answer, _ in items
        if isinstance(problem, Cloze)
    ]


def calibration_error(confidences: Sequence[float], hits: Sequence[bool]) -> float:
    """The gap between confidence and accuracy, averaged over ten bins of equal width by their size."""
    gaps = [0.0] * CALIBRATION_BINS
    for confidence, hit in zip(confidences, hits, strict=True):
        gaps[min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += confidence - hit
    return sum(map(abs, gaps)) / len(hits)


def faithfulness(model: Recommender, answered: Sequence[tuple[Cloze, Prediction]]) -> Faithfulness | None:
    rng = random.Random(0)
    shortened, chosen = [], []
    for cloze, prediction in answered:
        assert prediction.answer is not None
        words = prediction.attention[prediction.answer]
        if len(words) > HIDDEN_WORDS:
            brightest = sorted(words, key=lambda word: -word[2])[:HIDDEN_WORDS]
            shortened += [_without(cloze, brightest), _without(cloze, rng.sample(words, HIDDEN_WORDS))]
            chosen += 2 * [(prediction.answer, prediction.probabilities[prediction.answer])]
    if not chosen:
        return None
    after = model.predict(shortened)
    falls = [before - p.probabilities[answer] for (answer, before), p in zip(chosen, after, strict=True)]
    return Faithfulness(fmean(falls[0::2]), fmean(falls[1::2]))


def _without(cloze: Cloze, words: Sequence[Highlight]) -> Cloze:
    text = cloze.text
    for start, end, _ in sorted(words, reverse=True):
        text = text[:start] + text[end:]
    return Cloze(text, cloze.options)


def _open_accuracy(model: Recommender, items: Sequence[Keyed]) -> tuple[Share, Share]:
    first = among = total = 0
    for item in items:
        assert not isinstance(item.answer, int)
        for idiom, suggestions in zip(item.answer, model.predict([item.problem])[0].top, strict=True):
            ranked = [suggestion["idiom"] for suggestion in suggestions]
            first, among, total = first + (ranked[0] == idiom), among + (idiom in ranked), total + 1
    return Share(first, total), Share(among, total)
