"""The paper's network (Jiang, Zhang, Huang and Ji, 2018): words, two Bi-LSTMs and attention."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from recommender.networks.base import MAX_DEFINITION_LENGTH, Context, Entry, Network, padded
from recommender.problems import BLANK
from recommender.slots import Slot
from recommender.words import segment

SPECIAL_WORDS = ["<pad>", "<unknown>", BLANK]
PAD, UNKNOWN, GAP = range(3)
DROPOUT = 0.35
WORD_DROPOUT = 0.1


class BothWays(nn.Module):
    """A Bi-LSTM over padded rows: torch's packed sequences train many times more slowly on a CPU."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(width, hidden, batch_first=True)
        self.behind = nn.LSTM(width, hidden, batch_first=True)

    def forward(self, x: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Every state (B, T, 2 * hidden), and the two directions' last states (B, 2 * hidden)."""
        places = torch.arange(x.shape[1], device=x.device)
        mirror = ((lengths[:, None] - 1 - places) % x.shape[1])[..., None]
        ahead = self.ahead(x)[0]
        behind = self.behind(x.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        last = torch.cat([ahead.take_along_dim(mirror[:, :1], 1), behind[:, :1]], dim=-1)[:, 0]
        return torch.cat([ahead, behind], dim=-1), last


class BiLstm(Network):
    name = "bilstm"
    spellings: Tensor

    def __init__(
        self,
        idioms: Sequence[str],
        trained: int,
        words: Sequence[str],
        width: int = 192,
        hidden: int = 256,
        definitions: bool = True,
        attention: bool = True,
    ) -> None:
        super().__init__(idioms, trained, 2 * hidden, width)
        self.words = {word: index for index, word in enumerate(words)}
        self.reads_definitions = definitions
        self.attends = attention
        self.embedding = nn.Embedding(len(words), width, padding_idx=PAD)
        self.query_lstm = BothWays(width, hidden)
        self.definition_lstm = BothWays(width, hidden)
        self.dropout = nn.Dropout(DROPOUT)
        spellings = padded([[self.words.get(character, PAD) for character in w[:4]] for w in words], PAD)
        spellings[: len(SPECIAL_WORDS)] = PAD
        self.register_buffer("spellings", torch.from_numpy(spellings), persistent=False)
        # Training segments its texts once, ahead of the first epoch.
        self.segmented: dict[str, list[str]] = {}

    def settings(self) -> dict[str, Any]:
        return {
            "idioms": self.idioms,
            "trained": self.trained,
            "words": list(self.words),
            "width": self.embedding.embedding_dim,
            "hidden": self.query_lstm.ahead.hidden_size,
            "definitions": self.reads_definitions,
            "attention": self.attends,
        }

    def tokens(self, text: str) -> list[str]:
        """Words; a word outside the vocabulary is read character by character."""
        words = self.segmented[text] if text in self.segmented else segment(text)
        return [token for word in words for token in ([word] if word in self.words else word)]

    def ids(self, tokens: Sequence[str]) -> list[int]:
        return [self.words.get(token, UNKNOWN) for token in tokens]

    def embed(self, ids: Tensor) -> Tensor:
        """A word is its own vector plus the mean of its characters', so rare words share what is learnt."""
        spelling = self.spellings[ids]
        lengths = (spelling != PAD).sum(-1, keepdim=True).clamp(min=1)
        return self.embedding(ids) + self.embedding(spelling).sum(-2) / lengths

    def read(self, slots: Sequence[Slot]) -> Context:
        sequences, offsets, places = [], [], []
        for slot in slots:
            left = self.tokens(slot.left)
            tokens = [*left, BLANK, *self.tokens(slot.right)]
            starts, position = [], 0
            for token in tokens:
                starts.append(position if token[0].isalnum() else -1)
                position += len(token)
            sequences.append(self.ids(tokens))
            offsets.append(starts)
            places.append(len(left))
        states, _ = self._run(self.query_lstm, sequences)  # (B, T, 2 * hidden)
        blank = states[self.tensor(range(len(slots))), self.tensor(places)]
        return self.context(states, blank, self.tensor(padded(offsets, -1)))

    def define(self, entries: Sequence[Entry]) -> Tensor:
        sequences = []
        for idiom, definition in entries:
            words = self.tokens(definition[:MAX_DEFINITION_LENGTH]) if self.reads_definitions else []
            sequences.append(self.ids([*idiom, "：", *words]))
        _, last = self._run(self.definition_lstm, sequences)
        return self.meaning(last)

    def _run(self, lstm: BothWays, sequences: list[list[int]]) -> tuple[Tensor, Tensor]:
        ids = self.tensor(padded(sequences, PAD))
        if self.training:
            ids = ids.masked_fill((torch.rand_like(ids.float()) < WORD_DROPOUT) & (ids > GAP), UNKNOWN)
        states, last = lstm(self.dropout(self.embed(ids)), self.tensor([len(s) for s in sequences]))
        return self.dropout(states), self.dropout(last)
