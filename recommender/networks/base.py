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


@dataclass
class Context:
    """What a network has read in a batch of slots."""

    blank: Tensor  # (B, D)
    keys: Tensor  # (B, T, D)
    values: Tensor  # (B, T, D)
    # Where each token starts in its slot's text; -1 for padding, punctuation and the blank.
    offsets: Tensor  # (B, T)
    # BERT only: the masked-language model's states for the blank's four characters.
    letters: Tensor | None = None  # (B, 4, hidden)

    def __getitem__(self, rows: slice) -> "Context":
        letters = None if self.letters is None else self.letters[rows]
        return Context(self.blank[rows], self.keys[rows], self.values[rows], self.offsets[rows], letters)


class Entry(NamedTuple):
    idiom: str
    definition: str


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

    def read(self, slots: Sequence[Slot]) -> Context:
        raise NotImplementedError

    def define(self, entries: Sequence[Entry]) -> Tensor:
        """A unit vector (C, D) for each idiom, from its characters and its definition."""
        raise NotImplementedError

    def context(self, states: Tensor, blank: Tensor, offsets: Tensor) -> Context:
        return Context(self.blank_norm(self.project(blank)), self.key(states), self.value(states), offsets)

    def meaning(self, states: Tensor) -> Tensor:
        return nn.functional.normalize(self.project(states).float(), dim=-1)

    def attend(self, context: Context, meanings: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Each candidate's attention (B, C, T), and how well what it attends to suits it (B, C)."""
        relevance = (meanings @ context.keys.mT).float()
        if not self.attends:
            relevance = torch.zeros_like(relevance)
        attention = relevance.masked_fill(context.offsets[:, None] < 0, -1e4).softmax(-1)
        attention = attention * (context.offsets[:, None] >= 0)
        return attention, (attention * (vectors @ context.values.mT)).sum(-1)

    def tensor(self, values: Any, dtype: Any = np.int64) -> Tensor:
        """Pinned memory lets a GPU go on working while the next batch is prepared."""
        tensor = torch.from_numpy(np.asarray(values, dtype=dtype))
        return tensor.pin_memory().to(self.usage.device, non_blocking=True) if self.usage.is_cuda else tensor


def padded(rows: Sequence[Sequence[int]], filler: int) -> np.ndarray:
    table = np.full((len(rows), max(map(len, rows))), filler, dtype=np.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return table
