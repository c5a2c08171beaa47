"""BERT's encoder over packed rows.

Written out rather than taken from transformers so that short texts can share a row without padding,
each layer can turn to int8 as it is read, and the server is spared that library's start-up time and memory.
A test holds it equal to transformers' own.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import Tensor, nn

DROPOUT = 0.1


class Layer(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        hidden, inner = config["hidden_size"], config["intermediate_size"]
        self.heads = config["num_attention_heads"]
        self.query_key_value = nn.Linear(hidden, 3 * hidden)
        self.mix = nn.Linear(hidden, hidden)
        self.mix_norm = nn.LayerNorm(hidden, config["layer_norm_eps"])
        self.expand = nn.Linear(hidden, inner)
        self.shrink = nn.Linear(inner, hidden)
        self.shrink_norm = nn.LayerNorm(hidden, config["layer_norm_eps"])
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:  # x: (rows, length, hidden)
        parts = self.query_key_value(x).unflatten(-1, (3, self.heads, -1)).unbind(2)
        query, key, value = (part.transpose(1, 2) for part in parts)
        attended = nn.functional.scaled_dot_product_attention(query, key, value, mask)
        x = self.mix_norm(x + self.dropout(self.mix(attended.transpose(1, 2).flatten(2))))
        return self.shrink_norm(x + self.dropout(self.shrink(nn.functional.gelu(self.expand(x)))))


class Transformer(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        hidden, epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.characters = nn.Embedding(config["vocab_size"], hidden).requires_grad_(False)
        self.positions = nn.Embedding(config["max_position_embeddings"], hidden)
        self.marks = nn.Embedding(config["type_vocab_size"], hidden)
        self.norm = nn.LayerNorm(hidden, epsilon)
        self.dropout = nn.Dropout(DROPOUT)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config["num_hidden_layers"]))
        # The masked-language model's head, short of its product with the character embeddings.
        self.speller = nn.Sequential(nn.Linear(hidden, hidden), nn.GELU(), nn.LayerNorm(hidden, epsilon))

    def forward(self, ids: Tensor, marks: Tensor, positions: Tensor, owners: Tensor) -> Tensor:
        """All (rows, length). A token sees only the tokens of its row that have the same owner."""
        x = self.dropout(self.norm(self.characters(ids) + self.marks(marks) + self.positions(positions)))
        mask = (owners[:, :, None] == owners[:, None, :])[:, None]
        for layer in self.layers:
            x = layer(x, mask)
        return x


def pack(lengths: Sequence[int], row_length: int) -> tuple[np.ndarray, int]:
    """Lay sequences in rows, longest first, each in the fullest row that has room for it.

    Returns where each starts in the flattened rows, and the number of rows.
    """
    starts = np.zeros(len(lengths), dtype=np.int64)
    rows_by_room: list[list[int]] = [[] for _ in range(row_length + 1)]
    row_count = 0
    for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        room = next((r for r in range(lengths[index], row_length) if rows_by_room[r]), row_length)
        if room == row_length:
            row, row_count = row_count, row_count + 1
        else:
            row = rows_by_room[room].pop()
        starts[index] = (row + 1) * row_length - room
        rows_by_room[room - lengths[index]].append(row)
    return starts, row_count
