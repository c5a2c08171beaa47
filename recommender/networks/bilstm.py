"""The paper's network (Jiang, Zhang, Huang and Ji, 2018): words, two Bi-LSTMs and attention."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from recommender.networks.base import MAX_DEFINITION_LENGTH, Context, DefinedIdiom, Network, padded
from recommender.problems import BLANK
from recommender.slots import Slot
from recommender.words import segment

SPECIAL_WORDS = ["<pad>", "<unknown>", BLANK]
PAD, UNKNOWN, GAP = range(3)
# Words further from the blank add more time than accuracy.
WORD_REACH = 24
DROPOUT = 0.15
WORD_DROPOUT = 0.05
# On a CPU padding costs as much as words do, so sequences run in groups of like length.
GROUP_SIZE = 64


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
        width: int = 128,
        hidden: int = 128,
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
        words, places = ids.unique(return_inverse=True)
        spelling = self.spellings[words]
        lengths = (spelling != PAD).sum(-1, keepdim=True).clamp(min=1)
        parts = self.embedding(torch.cat([words[:, None], spelling], dim=1))
        return nn.functional.embedding(places, parts[:, 0] + parts[:, 1:].sum(1) / lengths)

    def forward(self, slots: Sequence[Slot]) -> Context:
        sequences, offsets, places = [], [], []
        for slot in slots:
            left = self.tokens(slot.left)[-WORD_REACH:]
            tokens = [*left, slot.blank, *self.tokens(slot.right)[:WORD_REACH]]
            starts, position = [], len(slot.left) - sum(map(len, left))
            for token in tokens:
                starts.append(position if token[0].isalnum() else -1)
                position += len(token)
            sequences.append(self.ids([*left, BLANK, *tokens[len(left) + 1 :]]))
            offsets.append(starts)
            places.append(len(left))
        states, _ = self._run(self.query_lstm, sequences)  # (B, T, 2 * hidden)
        blank = states[self.tensor(range(len(slots))), self.tensor(places)]
        return self.context(states, blank, self.tensor(padded(offsets, -1)))

    def define(self, entries: Sequence[DefinedIdiom]) -> Tensor:
        sequences = []
        for idiom, definition in entries:
            words = self.tokens(definition[:MAX_DEFINITION_LENGTH]) if self.reads_definitions else []
            sequences.append(self.ids([*idiom, "：", *words]))
        _, last = self._run(self.definition_lstm, sequences)
        return self.meaning(last)

    def _run(self, lstm: BothWays, sequences: list[list[int]]) -> tuple[Tensor, Tensor]:
        if self.usage.is_cuda or len(sequences) <= GROUP_SIZE:
            return self._run_together(lstm, sequences)
        order = self.tensor([len(sequence) for sequence in sequences]).argsort()
        runs = [
            self._run_together(lstm, [sequences[i] for i in group.tolist()])
            for group in order.split(GROUP_SIZE)
        ]
        longest, back = runs[-1][0].shape[1], order.argsort()
        states = torch.cat([nn.functional.pad(run, (0, 0, 0, longest - run.shape[1])) for run, _ in runs])
        return states.index_select(0, back), torch.cat([last for _, last in runs])[back]

    def _run_together(self, lstm: BothWays, sequences: list[list[int]]) -> tuple[Tensor, Tensor]:
        ids = self.tensor(padded(sequences, PAD))
        if self.training:
            ids = ids.masked_fill((torch.rand_like(ids.float()) < WORD_DROPOUT) & (ids > GAP), UNKNOWN)
        states, last = lstm(self.dropout(self.embed(ids)), self.tensor([len(s) for s in sequences]))
        return states, last
