"""Evidence of misuses that a language model misses, since real text is full of them.

A writer may take an idiom to mean something else, or praise with an idiom that blames. Both are tested
against what the network expects in the idiom's place, which is also compared with known right and wrong uses.
"""

import math
from collections.abc import Mapping
from functools import cached_property

import torch
from torch import Tensor

from recommender.networks.base import Candidates, Context, Evidence, Network
from recommender.priors import Priors

RIDGE = 0.5
# An idiom with fewer training sentences than this is too poorly known to stand for a meaning.
FEWEST_SENTENCES = 2


class MisuseDetector:
    def __init__(self, network: Network, priors: Priors, contrasts: Mapping[str, Tensor]) -> None:
        self.network, self.priors = network, priors
        # By idiom, the mean of the blank's vector (D,) in its right examples, minus that in its wrong ones.
        self.contrasts = contrasts

    def evidence(self, context: Context, used: Candidates) -> Evidence:
        """For one idiom, and the context in which it was masked."""
        (idiom,), vector = used.idioms, used.meanings + used.usages
        logits = self._trained_vectors @ context.blank[0]
        expected_connotation = logits.softmax(0) @ self._trained_connotations
        guesses = (logits + self.network.frequencies[: self.network.trained]).log_softmax(0)
        mistaken = self._well_known(self.priors.mistaken_for.get(idiom, []))
        contrast = self.contrasts.get(idiom, torch.zeros(vector.shape[1]))
        return {
            "like_right_examples": context.blank @ contrast / len(contrast) ** 0.5,
            # The idiom's log-probability in this place, among all idioms with training sentences.
            "expected": vector @ context.blank[0] - logits.logsumexp(0),
            # Where almost any idiom might stand, none is likely, and that is no sign of misuse.
            "entropy": -(guesses.exp() * guesses).sum(0, keepdim=True),
            "connotation_gap": (self._connotations([idiom], vector) - expected_connotation).abs(),
            "often_mistaken": torch.tensor([float(bool(mistaken))]),
            "mistaken_fit": self._mistaken_fit(context, used, mistaken) if mistaken else torch.zeros(1),
        }

    def _mistaken_fit(self, context: Context, used: Candidates, mistaken: list[str]) -> Tensor:
        """How much better the idiom's mistaken meaning fits the sentence than its true meaning."""
        true = self._scores(context, used)
        # The network has learnt common misuses from its training text, so true synonyms get half the say.
        if synonyms := self._well_known(self.priors.means.get(used.idioms[0], [])):
            true = (true + self._scores(context, self.network.candidates(synonyms)).mean()) / 2
        # An idiom may be mistaken in several ways, and one that fits is enough: hence a soft maximum.
        scores = self._scores(context, self.network.candidates(mistaken))
        return scores.logsumexp(0) - math.log(len(mistaken)) - true

    def _scores(self, context: Context, candidates: Candidates) -> Tensor:
        return self.network.total(self.network.score(context, candidates)[0])[0]

    def _well_known(self, idioms: list[str]) -> list[str]:
        rows, least = self.network.rows, math.log(FEWEST_SENTENCES + 0.5)
        return [idiom for idiom in idioms if idiom in rows and self.network.frequencies[rows[idiom]] > least]

    def _connotations(self, idioms: list[str], vectors: Tensor) -> Tensor:
        """From -1 to 1: the probe's estimate, averaged with the label where there is one."""
        estimates = (vectors @ self._probe).clamp(-1, 1)
        labels = torch.tensor([self.priors.connotations.get(idiom, math.nan) for idiom in idioms])
        return torch.stack([estimates, labels]).nanmean(0)

    @cached_property
    def _probe(self) -> Tensor:
        """A ridge regression from an idiom's vector to its connotation, which extends the labels to all."""
        labels = {i: label for i, label in self.priors.connotations.items() if i in self.network.rows}
        if not labels:
            return torch.zeros(self.network.usage.shape[1])
        labelled = self.network.candidates(list(labels))
        x, y = labelled.meanings + labelled.usages, torch.tensor(list(labels.values())).float()
        return torch.linalg.solve(x.T @ x + RIDGE * torch.eye(x.shape[1]), x.T @ y)

    @cached_property
    def _trained_vectors(self) -> Tensor:
        return self.network.trained_vectors()

    @cached_property
    def _trained_connotations(self) -> Tensor:
        return self._connotations(self.network.idioms[: self.network.trained], self._trained_vectors)
