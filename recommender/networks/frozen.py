"""BERT for those without a GPU: the encoder stays as published, and only heads on it are trained.

Reading the dictionary with BERT would take a CPU longer than all the rest. So a trained Bi-LSTM, the guide,
supplies the idioms' vectors, the heads learn to point into that space, and the guide's own score counts too.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from recommender.networks.base import Context, Entry, padded
from recommender.networks.bert import LETTERS, Bert, Marked
from recommender.networks.bilstm import BiLstm
from recommender.networks.pretrained import Pretrained
from recommender.problems import BLANK
from recommender.slots import Slot

DROPOUT = 0.15


class Reading(NamedTuple):
    """The encoder's states for one slot. Training computes them once."""

    tokens: Tensor  # (T, hidden)
    blank: Tensor  # (4, hidden)
    # The mean of the blank's two neighbours, and that of the whole text.
    around: Tensor  # (2, hidden)
    offsets: list[int]


def read_slots(bert: Bert, slots: Sequence[Slot]) -> list[Reading]:
    states, asked = bert.encode([Marked(slot.left, BLANK, slot.right) for slot in slots])
    readings = []
    for row, slot in enumerate(slots):
        text, start = slot.filled(), len(slot.left)
        tokens = states[row, 1 : len(text) + 1]
        around = torch.stack([states[row, [start, start + LETTERS + 1]].mean(0), tokens.mean(0)])
        offsets = [index if character.isalnum() else -1 for index, character in enumerate(text)]
        readings.append(Reading(tokens, asked[row, 1:], around, offsets))
    return readings


def read_uses(bert: Bert, uses: Sequence[tuple[Slot, str]]) -> Tensor:
    """The final states (B, 2 * hidden) of [CLS] and of the idiom in plain view."""
    _, asked = bert.encode([Marked(slot.left, idiom, slot.right) for slot, idiom in uses])
    return torch.cat([asked[:, 0], asked[:, 1:].mean(1)], dim=-1)


class FrozenBert(Bert):
    def __init__(self, pretrained: Pretrained, guide: dict[str, Any]) -> None:
        super().__init__(pretrained, guide["idioms"], guide["trained"], guide["width"])
        hidden = pretrained.config["hidden_size"]
        self.guide = BiLstm(**guide)
        self.dropout = nn.Dropout(DROPOUT)
        self.mix = nn.Sequential(
            nn.Linear(3 * hidden, hidden // 2), nn.GELU(), nn.Linear(hidden // 2, hidden)
        )

    def settings(self) -> dict[str, Any]:
        return {"guide": self.guide.settings()}

    def share_tables(self) -> None:
        self.meanings, self.usage, self.frequencies = (
            self.guide.meanings,
            self.guide.usage,
            self.guide.frequencies,
        )

    def read(self, slots: Sequence[Slot]) -> Context:
        context = self.interpret(read_slots(self, slots))
        context.guided = self.guide.read(slots)
        return context

    def interpret(self, readings: Sequence[Reading]) -> Context:
        tokens = nn.utils.rnn.pad_sequence([r.tokens for r in readings], batch_first=True).float()
        blank = self.dropout(torch.stack([r.blank for r in readings]).float())
        around = self.dropout(torch.stack([r.around for r in readings]).float())
        summary = blank.mean(1) + self.mix(torch.cat([blank.mean(1), around.flatten(1)], dim=-1))
        context = self.context(tokens, summary, self.tensor(padded([r.offsets for r in readings], -1)))
        context.letters = self.encoder.speller(blank)
        return context

    def define(self, entries: Sequence[Entry]) -> Tensor:
        return self.guide.define(entries)

    def verdicts(self, uses: Sequence[tuple[Slot, Entry]]) -> Tensor:
        return self.verdict(read_uses(self, [(slot, entry.idiom) for slot, entry in uses]))[:, 0]
