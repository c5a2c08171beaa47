"""BERT's encoder, arranged to do less work.

Short texts share a row instead of being padded, and the top layers update only the few tokens that
are asked about. transformers' own class allows neither; a test holds the two equal where they coincide.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from recommender.networks.int8 import Dense

DROPOUT = 0.1
# The share of the layers, from the top, that update only the tokens in focus.
FOCUSED_SHARE = 1 / 3


class Rows(NamedTuple):
    """Texts packed in rows; each field is (rows, length). A token sees only those with its owner."""

    ids: Tensor
    marks: Tensor
    positions: Tensor
    owners: Tensor


class Layer(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        hidden, inner = config["hidden_size"], config["intermediate_size"]
        self.heads = config["num_attention_heads"]
        self.query = Dense(hidden, hidden)
        self.key_value = Dense(hidden, 2 * hidden)
        self.mix = Dense(hidden, hidden)
        self.mix_norm = nn.LayerNorm(hidden, config["layer_norm_eps"])
        self.expand = Dense(hidden, inner)
        self.shrink = Dense(inner, hidden)
        self.shrink_norm = nn.LayerNorm(hidden, config["layer_norm_eps"])
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, x: Tensor, seen: Tensor, mask: Tensor) -> Tensor:
        """The next states of the tokens x (B, n, hidden), which attend over `seen` (B, T, hidden)."""
        query = self.query(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        key, value = self.key_value(seen).unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4).unbind()
        attended = nn.functional.scaled_dot_product_attention(query, key, value, mask)
        x = self.mix_norm(x + self.dropout(self.mix(attended.transpose(1, 2).flatten(2))))
        return self.shrink_norm(x + self.dropout(self.shrink(nn.functional.gelu(self.expand(x)))))


class Transformer(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        hidden, epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.characters = _table(config["vocab_size"], hidden).requires_grad_(False)
        self.positions = _table(config["max_position_embeddings"], hidden)
        self.marks = _table(config["type_vocab_size"], hidden)
        self.norm = nn.LayerNorm(hidden, epsilon)
        self.dropout = nn.Dropout(DROPOUT)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config["num_hidden_layers"]))
        # The masked-language model's head, short of its product with the character embeddings.
        self.speller = nn.Sequential(nn.Linear(hidden, hidden), nn.GELU(), nn.LayerNorm(hidden, epsilon))

    def forward(self, rows: Rows, places: Tensor, focus: Tensor, probes: Tensor) -> tuple[Tensor, Tensor]:
        """The states (B, T, hidden) of each text, and the final ones of its focus and then its probes.

        `places` (B, T) finds each text's tokens in the flattened rows. `focus` and `probes` are indexes
        into the text: both are carried through the top layers, but other tokens see only the focus change.
        """
        x = self.characters(rows.ids) + self.marks(rows.marks) + self.positions(rows.positions)
        x = self.dropout(self.norm(x))
        mask = (rows.owners[:, :, None] == rows.owners[:, None, :])[:, None]
        full_layers = len(self.layers) - round(len(self.layers) * FOCUSED_SHARE)
        for layer in self.layers[:full_layers]:
            x = layer(x, x, mask)

        # Past its end a text is padded with whatever follows it, and that is masked.
        states, owners = x.flatten(0, 1)[places], rows.owners.flatten()[places]
        mask = owners == owners[:, :1]
        indexes = torch.cat([focus, probes], dim=1)[..., None].expand(-1, -1, x.shape[-1])
        asked, count = states.gather(1, indexes), focus.shape[1]
        for layer in self.layers[full_layers:]:
            asked = layer(asked, states, mask[:, None, None])
            states = states.scatter(1, indexes[:, :count], asked[:, :count])
        return states, asked


def _table(rows: int, width: int) -> nn.Embedding:
    """Not filled at random: on the meta device that imports torch's compiler, which takes 80 MB."""
    return nn.Embedding.from_pretrained(torch.zeros(rows, width), freeze=False)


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
