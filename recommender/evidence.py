"""Runs a network in batches and names its scores. `Calibration` holds a weight for each name."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import torch
from torch import Tensor

from recommender.misuse import MisuseDetector
from recommender.networks.base import (
    MAX_DEFINITION_LENGTH,
    Candidates,
    Context,
    DefinedIdiom,
    Evidence,
    Network,
)
from recommender.networks.bert import Bert
from recommender.priors import Priors
from recommender.slots import Slot

BATCH_SIZE = 16
# More would be no faster on a CPU, and sixteen long passages at once take 300 MB.
BATCH_CHARACTERS = 768
# The whole dictionary attending over a long text at once would take 200 MB.
CANDIDATES_AT_ONCE = 2048


def weigh(evidence: Mapping[str, Tensor], weights: Mapping[str, float]) -> Tensor:
    return torch.stack([weights.get(name, 0.0) * values for name, values in evidence.items()]).sum(0)


def _batches(lengths: Sequence[int]) -> Iterator[slice]:
    start = total = 0
    for index, length in enumerate(lengths):
        if total and total + length > BATCH_CHARACTERS:
            yield slice(start, index)
            start, total = index, 0
        total += length
    if lengths:
        yield slice(start, None)


class Reader:
    def __init__(
        self,
        network: Network,
        lexicon: Mapping[str, str],
        priors: Priors | None = None,
        contrasts: Mapping[str, Tensor] | None = None,
    ) -> None:
        self.network = network
        self.lexicon = lexicon
        self.priors = priors or Priors()
        self.misuse = MisuseDetector(network, self.priors, contrasts or {})

    def read(self, slots: Sequence[Slot]) -> Iterator[Context]:
        """One context per slot, computed a batch at a time."""
        for batch in _batches([len(slot.filled()) for slot in slots]):
            context = self.network.read(slots[batch])
            yield from (context[row : row + 1] for row in range(len(context.blank)))

    def entry(self, idiom: str, definitions: Mapping[str, str]) -> DefinedIdiom:
        return DefinedIdiom(idiom, self.lexicon.get(idiom) or definitions.get(idiom, ""))

    def candidates(self, idioms: Sequence[str], definitions: Mapping[str, str]) -> Candidates:
        """Meanings are looked up where they are stored, and encoded otherwise."""
        network = self.network
        candidates = network.candidates(idioms)
        fresh = [
            index
            for index, idiom in enumerate(idioms)
            if idiom not in network.rows or (idiom not in self.lexicon and definitions.get(idiom))
        ]
        for start in range(0, len(fresh), BATCH_SIZE):
            batch = fresh[start : start + BATCH_SIZE]
            candidates.meanings[batch] = network.define([self.entry(idioms[i], definitions) for i in batch])
        return candidates

    @cached_property
    def dictionary(self) -> Candidates:
        return self.candidates(list(self.lexicon), {})

    def evidence(self, context: Context, candidates: Candidates) -> tuple[Evidence, Tensor]:
        """The scores (C,) of the candidates in one context, and their attention (C, T)."""
        starts = range(0, len(candidates.idioms), CANDIDATES_AT_ONCE)
        parts = [self.network.score(context, candidates[i : i + CANDIDATES_AT_ONCE]) for i in starts]
        evidence = {name: torch.cat([scores[name][0] for scores, _ in parts]) for name in parts[0][0]}
        evidence |= {"frequency": candidates.frequencies, "unseen": (candidates.frequencies == 0).float()}
        return evidence, torch.cat([attention[0] for _, attention in parts])

    def dictionary_evidence(self, context: Context) -> tuple[Evidence, Tensor]:
        """`evidence` for every idiom of the dictionary, with how common each is."""
        evidence, attention = self.evidence(context, self.dictionary)
        return evidence | self._log_counts, attention

    @cached_property
    def _log_counts(self) -> Evidence:
        counts = {"occurrences": self.priors.occurrences, "offered": self.priors.offered}
        return {
            name: torch.tensor([c[idiom] for idiom in self.lexicon]).log1p() for name, c in counts.items()
        }

    def use_evidence(
        self, uses: Sequence[tuple[Slot, str]], definitions: Mapping[str, str]
    ) -> Iterator[tuple[Evidence, Tensor, Tensor]]:
        """For each idiom in its slot: the evidence that it is used well, its attention, and token offsets."""
        network = self.network
        for part in _batches([len(slot.filled(idiom)) + MAX_DEFINITION_LENGTH for slot, idiom in uses]):
            batch = uses[part]
            verdicts = None
            if isinstance(network, Bert):
                verdicts = network.verdicts([(slot, self.entry(idiom, definitions)) for slot, idiom in batch])
            for index, context in enumerate(self.read([slot for slot, _ in batch])):
                used = self.candidates([batch[index][1]], definitions)
                found, attention = self.evidence(context, used)
                evidence = self.misuse.evidence(context, used)
                evidence |= {"frequency": found["frequency"], "constant": torch.ones(1)}
                if verdicts is not None:
                    evidence |= {"letters": found["letters"], "verdict": verdicts[index : index + 1]}
                yield evidence, attention[0], context.offsets[0]
