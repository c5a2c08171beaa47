"""What a network says of each candidate in each place, before the pieces are weighed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from recommender.networks.base import MAX_DEFINITION_LENGTH, Context, Entry, Network
from recommender.networks.bert import Bert
from recommender.slots import Slot

BATCH_SIZE = 16
# More would be no faster on a CPU, and sixteen long passages at once take 300 MB.
BATCH_CHARACTERS = 768
# The whole dictionary attending over a long text at once would take 200 MB.
CANDIDATES_AT_ONCE = 2048

# One value per candidate under each name.
Evidence = dict[str, Tensor]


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


@dataclass
class Candidates:
    idioms: Sequence[str]
    meanings: Tensor  # (C, D)
    usages: Tensor  # (C, D)
    frequencies: Tensor  # (C,)
    # BERT only: the distinct characters' embeddings, and each idiom's four indexes (C, 4) among them.
    spelling: tuple[Tensor, Tensor] | None


class Reader:
    def __init__(self, network: Network, lexicon: Mapping[str, str]) -> None:
        self.network = network
        self.lexicon = lexicon

    def read(self, slots: Sequence[Slot]) -> Iterator[Context]:
        """One context per slot, computed a batch at a time."""
        for batch in _batches([len(slot.filled()) for slot in slots]):
            context = self.network.read(slots[batch])
            yield from (context[row : row + 1] for row in range(len(context.blank)))

    def entry(self, idiom: str, definitions: Mapping[str, str]) -> Entry:
        return Entry(idiom, self.lexicon.get(idiom) or definitions.get(idiom, ""))

    def candidates(self, idioms: Sequence[str], definitions: Mapping[str, str]) -> Candidates:
        network = self.network
        rows = network.tensor([network.rows.get(idiom, -1) for idiom in idioms])
        meanings = network.meanings[rows]
        fresh = [
            index
            for index, idiom in enumerate(idioms)
            if idiom not in network.rows or (idiom not in self.lexicon and definitions.get(idiom))
        ]
        for start in range(0, len(fresh), BATCH_SIZE):
            batch = fresh[start : start + BATCH_SIZE]
            meanings[batch] = network.define([self.entry(idioms[index], definitions) for index in batch])
        trained = (rows >= 0) & (rows < network.trained)
        spelling = None
        if isinstance(network, Bert):
            characters, indexes = network.spell(idioms).unique(return_inverse=True)
            spelling = network.encoder.characters(characters), indexes
        usages = network.usage[rows * trained] * trained[:, None]
        return Candidates(idioms, meanings, usages, network.frequencies[rows] * trained, spelling)

    @cached_property
    def dictionary(self) -> Candidates:
        return self.candidates(list(self.lexicon), {})

    def evidence(self, context: Context, candidates: Candidates) -> tuple[Evidence, Tensor]:
        """Also each candidate's attention (C, T)."""
        meanings, usages = candidates.meanings, candidates.usages
        parts = zip(meanings.split(CANDIDATES_AT_ONCE), usages.split(CANDIDATES_AT_ONCE), strict=True)
        found = [self.network.attend(context, meaning, meaning + usage) for meaning, usage in parts]
        attention, attended = (torch.cat(pieces, dim=1) for pieces in zip(*found, strict=True))
        evidence = {
            "meaning": meanings @ context.blank[0],
            "usage": usages @ context.blank[0],
            "attended": attended[0],
            "frequency": candidates.frequencies,
            "unseen": (candidates.frequencies == 0).float(),
        }
        if isinstance(self.network, Bert) and candidates.spelling and context.letters is not None:
            embeddings, indexes = candidates.spelling
            letters = context.letters[0] - self.network.usual_letters
            evidence["letters"] = (embeddings @ letters.T).gather(0, indexes).mean(1)
        return evidence, attention[0]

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
                found, attention = self.evidence(context, self.candidates([batch[index][1]], definitions))
                rivals = (self._trained_vectors @ context.blank[0]).logsumexp(0)
                evidence = {
                    # How much the idiom is expected there, against all the idioms that might be.
                    "expected": found["meaning"] + found["usage"] - rivals,
                    "frequency": found["frequency"],
                    "constant": torch.ones_like(found["frequency"]),
                }
                if verdicts is not None:
                    evidence |= {"letters": found["letters"], "verdict": verdicts[index : index + 1]}
                yield evidence, attention[0], context.offsets[0]

    @cached_property
    def _trained_vectors(self) -> Tensor:
        return self.network.meanings[: self.network.trained] + self.network.usage
