"""What both networks share: a candidate's definition attends over the sentence.

Shapes: B sentences, T tokens, C candidate idioms, D the width of an idiom's vector.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from recommender.slots import Slot

MAX_DEFINITION_LENGTH = 56

# Scores by name, one for each candidate under each.
Evidence = dict[str, Tensor]


@dataclass
class Context:
    """What a network has read in a batch of slots."""

    blank: Tensor  # (B, D)
    keys: Tensor  # (B, T, D)
    values: Tensor  # (B, T, D)
    # Where each token starts in its slot's text; -1 for padding, punctuation and the blank.
    offsets: Tensor  # (B, T)
    # BERT only: the masked-LM head's states at the blank's four masks.
    letters: Tensor | None = None  # (B, 4, hidden)

    def __getitem__(self, rows: slice) -> "Context":
        letters = None if self.letters is None else self.letters[rows]
        return Context(self.blank[rows], self.keys[rows], self.values[rows], self.offsets[rows], letters)


class DefinedIdiom(NamedTuple):
    idiom: str
    definition: str


Entry = DefinedIdiom  # Its name in the first release.


@dataclass
class Candidates:
    idioms: Sequence[str]
    meanings: Tensor  # (C, D)
    usages: Tensor  # (C, D)
    frequencies: Tensor  # (C,)
    # BERT only: the distinct characters' embeddings, and each idiom's four indexes (C, 4) among them.
    spelling: tuple[Tensor, Tensor] | None

    def __getitem__(self, rows: slice) -> "Candidates":
        spelling = self.spelling and (self.spelling[0], self.spelling[1][rows])
        return Candidates(
            self.idioms[rows], self.meanings[rows], self.usages[rows], self.frequencies[rows], spelling
        )


class Network(nn.Module):
    name: str
    # What `define` is given in place of the idiom, to encode a description alone.
    unknown_idiom = ""
    # Every known idiom's encoded definition, stored so that a question costs one pass.
    meanings: Tensor
    # The logarithm of one plus the idiom's number of training sentences.
    frequencies: Tensor

    def __init__(self, idioms: Sequence[str], trained: int, state_size: int, width: int) -> None:
        """The first `trained` idioms have training sentences, and so a usage vector."""
        super().__init__()
        self.idioms = list(idioms)
        self.rows = {idiom: row for row, idiom in enumerate(idioms)}
        self.trained = trained
        self.attends = True
        self.project = nn.Linear(state_size, width)
        self.blank_norm = nn.LayerNorm(width)
        self.key = nn.Linear(state_size, width)  # the paper's Wα
        self.value = nn.Linear(state_size, width)
        self.usage = nn.Parameter(torch.zeros(trained, width))  # the paper's Wβ
        self.register_buffer("meanings", torch.zeros(len(idioms), width))
        self.register_buffer("frequencies", torch.zeros(len(idioms)))

    def settings(self) -> dict[str, Any]:
        """The arguments that build this network again."""
        raise NotImplementedError

    def forward(self, slots: Sequence[Slot]) -> Context:
        """Encodes the sentences, once for any number of candidates. `score` then compares those."""
        raise NotImplementedError

    def read(self, slots: Sequence[Slot]) -> Context:
        """Calls the module, with types."""
        return self(slots)

    def define(self, entries: Sequence[DefinedIdiom]) -> Tensor:
        """A unit vector (C, D) for each idiom, from its characters and its definition."""
        raise NotImplementedError

    def context(self, states: Tensor, blank: Tensor, offsets: Tensor) -> Context:
        return Context(self.blank_norm(self.project(blank)), self.key(states), self.value(states), offsets)

    def meaning(self, states: Tensor) -> Tensor:
        return nn.functional.normalize(self.project(states).float(), dim=-1)

    def candidates(self, idioms: Sequence[str], meanings: Tensor | None = None) -> Candidates:
        """The idioms' rows of the tables. One that the network does not know has zeros."""
        rows = self.tensor([self.rows.get(idiom, -1) for idiom in idioms])
        trained = (rows >= 0) & (rows < self.trained)
        if meanings is None:
            meanings = self.meanings[rows] * (rows >= 0)[:, None]
        usages = self.usage[rows * trained] * trained[:, None]
        return Candidates(idioms, meanings, usages, self.frequencies[rows] * trained, None)

    def trained_vectors(self) -> Tensor:
        """Meaning plus usage (trained, D), for every idiom that has training sentences."""
        return self.meanings[: self.trained] + self.usage

    def score(self, context: Context, candidates: Candidates) -> tuple[Evidence, Tensor]:
        """Every candidate's scores (B, C) and attention (B, C, T), for training and inference alike."""
        meanings, usages = candidates.meanings, candidates.usages
        attention, attended = self.attend(context, meanings, meanings + usages)
        evidence = {
            "meaning": (context.blank @ meanings.T).float(),
            "usage": (context.blank @ usages.T).float(),
            "attended": attended,
        }
        return evidence, attention

    @staticmethod
    def total(evidence: Evidence) -> Tensor:
        """The score that training optimises. Calibration later weighs its parts separately."""
        return evidence["meaning"] + evidence["usage"] + evidence["attended"]

    def attend(self, context: Context, meanings: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Each candidate's attention (B, C, T), and how well what it attends to suits it (B, C)."""
        relevance = (meanings @ context.keys.mT).float()
        if not self.attends:
            relevance = torch.zeros_like(relevance)
        attention = relevance.masked_fill(context.offsets[:, None] < 0, -1e4).softmax(-1)
        attention = attention * (context.offsets[:, None] >= 0)
        return attention, (attention * (vectors @ context.values.mT)).sum(-1)

    def tensor(self, values: Any, dtype: Any = np.int64) -> Tensor:
        """On the network's device. Pinned memory lets a GPU work while the next batch is prepared."""
        tensor = torch.from_numpy(np.asarray(values, dtype=dtype))
        return tensor.pin_memory().to(self.usage.device, non_blocking=True) if self.usage.is_cuda else tensor


def padded(rows: Sequence[Sequence[int]], filler: int) -> np.ndarray:
    table = np.full((len(rows), max(map(len, rows))), filler, dtype=np.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return table
