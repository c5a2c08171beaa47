"""Answers problems with a trained network: the one implementation of `Recommender`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import torch
from torch import Tensor

from recommender.evidence import Reader, weigh
from recommender.interface import Highlight, Prediction, Suggestion
from recommender.manifest import Calibration, Manifest
from recommender.networks.base import Context, DefinedIdiom, Evidence
from recommender.options import option_evidence, repetition_evidence
from recommender.problems import BLANK, MAX_IDIOM_LENGTH, Cloze, Coherence, Problem
from recommender.slots import Passage, blank_spans, cloze_passages, passage_at
from recommender.words import Span, word_spans

SUGGESTIONS = 10
# Prefixes the evidence of a blank whose options are ordinary words, shorter than an idiom.
WORD = "word_"
# Added to a description's cosine for each unit of log frequency, so that common idioms come first.
FREQUENCY_BONUS = 0.04
DESCRIPTION_TEMPERATURE = 0.05


@dataclass
class Comparison:
    """The options of one cloze, side by side."""

    evidence: Evidence
    # Features of the problem as a whole, such as how alike its options are.
    difficulty: Evidence
    # Per option, the attention on each character of the text.
    attention: list[list[float]]


def option_scores(evidence: Evidence, difficulty: Evidence, calibration: Calibration) -> Tensor:
    """The options' logits. Exam items and plain exercises need different weights, which a gate blends."""
    gate = weigh(difficulty, calibration.gate).sigmoid()
    scores = weigh(evidence, calibration.choice) + gate * weigh(evidence, calibration.gated)
    return scores * weigh(difficulty, calibration.sharpness).exp()


class Solver:
    def __init__(self, reader: Reader, manifest: Manifest) -> None:
        self.reader = reader
        self.calibration = manifest.calibration
        self.name = manifest.name
        self.version = manifest.version

    @torch.inference_mode()
    def predict(
        self, problems: Sequence[Problem], definitions: Mapping[str, str] | None = None
    ) -> list[Prediction]:
        definitions = definitions or {}
        comparisons = self.compare([p for p in problems if isinstance(p, Cloze) and p.options], definitions)
        predictions = []
        for problem in problems:
            if isinstance(problem, Coherence):
                predictions.append(self._check(problem, definitions))
            elif problem.options:
                predictions.append(self._choose(problem, next(comparisons)))
            else:
                predictions.append(self._suggest(problem))
        return predictions

    @torch.inference_mode()
    def judge(self, sentences: Sequence[tuple[str, int, int]]) -> list[float]:
        for text, start, end in sentences:
            if not 0 <= start < end <= min(len(text), start + MAX_IDIOM_LENGTH):
                raise ValueError(f"{start} to {end} is not the place of an idiom in {len(text)} characters")
        uses = [(passage_at(text, [(start, end)]).slot, text[start:end]) for text, start, end in sentences]
        found = self.reader.use_evidence(uses, {})
        return [weigh(evidence, self.calibration.fit).sigmoid().item() for evidence, _, _ in found]

    @torch.inference_mode()
    def describe(self, description: str, count: int) -> list[Suggestion]:
        if count < 1 or not description.strip():
            return []
        network, dictionary = self.reader.network, self.reader.dictionary
        (meaning,) = network.define([DefinedIdiom(network.unknown_idiom, description.strip())])
        scores = dictionary.meanings @ meaning + FREQUENCY_BONUS * dictionary.frequencies
        best = (scores / DESCRIPTION_TEMPERATURE).softmax(0).topk(min(count, len(scores)))
        return [
            Suggestion(idiom=dictionary.idioms[index], probability=probability)
            for probability, index in zip(best.values.tolist(), best.indices.tolist(), strict=True)
        ]

    def compare(self, problems: Sequence[Cloze], definitions: Mapping[str, str]) -> Iterator[Comparison]:
        passages = [cloze_passages(problem) for problem in problems]
        contexts = self.reader.read([passage.slot for group in passages for passage in group])
        for problem, group in zip(problems, passages, strict=True):
            yield self._comparison(problem, group, contexts, definitions)

    def _comparison(
        self,
        problem: Cloze,
        passages: list[Passage],
        contexts: Iterator[Context],
        definitions: Mapping[str, str],
    ) -> Comparison:
        priors = self.reader.priors
        totals: Evidence = {}
        heat = [[0.0] * len(problem.text) for _ in problem.options]
        likeness = []
        for passage, idioms in zip(passages, zip(*problem.options, strict=True), strict=True):
            context, candidates = next(contexts), self.reader.candidates(idioms, definitions)
            evidence, attention = self.reader.evidence(context, candidates)
            evidence |= option_evidence(candidates, priors) | repetition_evidence(candidates, passage.slot)
            if passage.slot.blank != BLANK:
                # Ordinary words are scored with the idioms' weights plus corrections of their own.
                evidence |= {WORD + name: values for name, values in evidence.items()}
            for name, values in evidence.items():
                totals[name] = totals.get(name, 0) + values - values.mean()
            for option_attention, option_heat in zip(attention, heat, strict=True):
                _spread(option_attention, context.offsets[0], passage, option_heat)
            likeness.append(evidence["mean_likeness"].mean().item())
        difficulty = {
            "likeness": fmean(likeness),
            "blanks": math.log(problem.blanks),
            "length": math.log(min(max(len(problem.text), 20), 200) / 50),
            "options": math.log(len(problem.options) / 4),
            "seen_in_exams": fmean(priors.offered[idiom] > 0 for idiom in problem.idioms),
            "words": fmean(passage.slot.blank != BLANK for passage in passages),
            "constant": 1.0,
        }
        return Comparison(totals, {name: torch.tensor(value) for name, value in difficulty.items()}, heat)

    def _choose(self, problem: Cloze, comparison: Comparison) -> Prediction:
        scores = option_scores(comparison.evidence, comparison.difficulty, self.calibration)
        words = word_spans(problem.text, blank_spans(problem.text))
        return Prediction(
            answer=int(scores.argmax()),
            probabilities=scores.double().softmax(0).tolist(),
            attention=[_highlights(heat, words) for heat in comparison.attention],
        )

    def _suggest(self, problem: Cloze) -> Prediction:
        words = word_spans(problem.text, blank_spans(problem.text))
        passages = cloze_passages(problem)
        dictionary = self.reader.dictionary
        top, highlights = [], []
        for passage, context in zip(passages, self.reader.read([p.slot for p in passages]), strict=True):
            evidence, attention = self.reader.dictionary_evidence(context)
            best = weigh(evidence, self.calibration.open).softmax(0).topk(SUGGESTIONS)
            suggestions = []
            for probability, index in zip(best.values.tolist(), best.indices.tolist(), strict=True):
                suggestions.append(Suggestion(idiom=dictionary.idioms[index], probability=probability))
                heat = _spread(attention[index], context.offsets[0], passage, [0.0] * len(problem.text))
                highlights.append(_highlights(heat, words))
            top.append(suggestions)
        return Prediction(top=top, attention=highlights)

    def _check(self, problem: Coherence, definitions: Mapping[str, str]) -> Prediction:
        sentences = problem.sentences
        holes = [[(start := s.text.index(s.idiom), start + len(s.idiom))] for s in sentences]
        passages = [passage_at(s.text, hole) for s, hole in zip(sentences, holes, strict=True)]
        uses = [(passage.slot, s.idiom) for passage, s in zip(passages, sentences, strict=True)]
        odds, highlights = [], []
        for index, (evidence, attention, offsets) in enumerate(self.reader.use_evidence(uses, definitions)):
            text = sentences[index].text
            odds.append(weigh(evidence, self.calibration.fit))
            heat = _spread(attention, offsets, passages[index], [0.0] * len(text))
            highlights.append(_highlights(heat, word_spans(text, holes[index])))
        log_odds = torch.cat(odds).double()
        # The chance that just these sentences are as asked is proportional to the product of their odds.
        asked = log_odds if problem.ask == "correct" else -log_odds
        scores = torch.stack([asked[list(choice)].sum() for choice in problem.choices])
        return Prediction(
            answer=int(scores.argmax()),
            probabilities=scores.softmax(0).tolist(),
            attention=highlights,
            fits=log_odds.sigmoid().tolist(),
        )


def _spread(attention: Tensor, offsets: Tensor, passage: Passage, heat: list[float]) -> list[float]:
    """Add the tokens' attention to the characters of the problem's text at which they start."""
    for weight, offset in zip(attention.tolist(), offsets.tolist(), strict=True):
        if offset >= 0 and passage.origins[offset] >= 0:
            heat[passage.origins[offset]] += weight
    return heat


def _highlights(heat: list[float], words: list[Span]) -> list[Highlight]:
    weights = [(start, end, sum(heat[start:end])) for start, end in words]
    total = sum(weight for _, _, weight in weights)
    return [(start, end, weight / total) for start, end, weight in weights if weight > 0]
