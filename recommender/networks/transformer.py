"""BERT's encoder, arranged to do less work.

Short texts are packed into shared rows instead of being padded, and the top layers update only the few
tokens whose output is needed. transformers' BertModel allows neither. A test checks that the two give
the same output when every layer updates every token.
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
    """Texts packed in rows; each field is (rows, length)."""

    ids: Tensor
    marks: Tensor  # token type ids
    positions: Tensor
    owners: Tensor  # which text a token belongs to; it attends only within that text


class Layer(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        hidden, inner = config["hidden_size"], config["intermediate_size"]
        self.heads = config["num_attention_heads"]
        self.query = Dense(hidden, hidden)
        self.key_value = Dense(hidden, 2 * hidden)
        self.attention_output = Dense(hidden, hidden)
        self.attention_norm = nn.LayerNorm(hidden, config["layer_norm_eps"])
        self.intermediate = Dense(hidden, inner)
        self.output = Dense(inner, hidden)
        self.output_norm = nn.LayerNorm(hidden, config["layer_norm_eps"])
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, x: Tensor, seen: Tensor, mask: Tensor) -> Tensor:
        """The next states of the tokens x (B, n, hidden), which attend over `seen` (B, T, hidden)."""
        query = self.query(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)  # (B, heads, n, head size)
        if self.training and x is not seen:
            attended = self._attend_with_few_queries(query, seen, mask)
        else:
            key, value = self.key_value(seen).unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4)
            attended = nn.functional.scaled_dot_product_attention(query, key, value, mask)
        x = self.attention_norm(x + self.dropout(self.attention_output(attended.transpose(1, 2).flatten(2))))
        return self.output_norm(x + self.dropout(self.output(nn.functional.gelu(self.intermediate(x)))))

    def _attend_with_few_queries(self, query: Tensor, seen: Tensor, mask: Tensor) -> Tensor:
        """The same attention, with the key and value projections applied per query instead of per token.

        For five queries over a hundred tokens that is a tenth of the work. It needs float weights.
        """
        key_weight, value_weight = self.key_value.weight.unflatten(0, (2, self.heads, -1))
        value_bias = self.key_value.bias.view(2, self.heads, 1, -1)[1]
        # The key's bias adds the same to every token's logit, so the softmax cancels it.
        wide = torch.einsum("bhnd,hdw->bhnw", query / query.shape[-1] ** 0.5, key_weight)
        logits = torch.einsum("bhnw,btw->bhnt", wide, seen).masked_fill(~mask, -torch.inf)
        pooled = torch.einsum("bhnt,btw->bhnw", logits.softmax(-1), seen)
        return torch.einsum("bhnw,hdw->bhnd", pooled, value_weight) + value_bias


class Transformer(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        hidden, epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.characters = _table(config["vocab_size"], hidden).requires_grad_(False)
        self.positions = _table(config["max_position_embeddings"], hidden)
        self.token_types = _table(config["type_vocab_size"], hidden)
        self.norm = nn.LayerNorm(hidden, epsilon)
        self.dropout = nn.Dropout(DROPOUT)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config["num_hidden_layers"]))
        # The masked-LM head, without its last step: the product with the character embeddings.
        self.mlm_head = nn.Sequential(nn.Linear(hidden, hidden), nn.GELU(), nn.LayerNorm(hidden, epsilon))

    @property
    def lower_depth(self) -> int:
        """The number of layers, from the bottom, that update every token."""
        return len(self.layers) - round(len(self.layers) * FOCUSED_SHARE)

    def forward(self, rows: Rows, places: Tensor, focus: Tensor, probes: Tensor) -> tuple[Tensor, Tensor]:
        """`places` (B, T) finds each text's tokens in the flattened rows. For the rest see `upper`."""
        # Past its end a text is padded with whatever follows it, and that is masked.
        owners = rows.owners.flatten()[places]
        return self.upper(self.lower(rows).flatten(0, 1)[places], owners == owners[:, :1], focus, probes)

    def lower(self, rows: Rows) -> Tensor:
        """The hidden states (rows, length, hidden) after the lower layers."""
        ids, token_types, positions, owners = rows
        x = self.characters(ids) + self.token_types(token_types) + self.positions(positions)
        x = self.dropout(self.norm(x))
        mask = (owners[:, :, None] == owners[:, None, :])[:, None]
        for layer in self.layers[: self.lower_depth]:
            x = layer(x, x, mask)
        return x

    def upper(self, states: Tensor, mask: Tensor, focus: Tensor, probes: Tensor) -> tuple[Tensor, Tensor]:
        """Runs the top layers for the tokens at `focus` (B, F) and `probes` (B, P) only.

        Returns `states` (B, T, hidden) with the focus updated, and the final states (B, F + P, hidden).
        Probes are not written back, so asking for them changes no other output.
        """
        indexes = torch.cat([focus, probes], dim=1)[..., None].expand(-1, -1, states.shape[-1])
        asked, count = states.gather(1, indexes), focus.shape[1]
        for layer in self.layers[self.lower_depth :]:
            asked = layer(asked, states, mask[:, None, None])
            states = states.scatter(1, indexes[:, :count], asked[:, :count])
        return states, asked


def _table(rows: int, width: int) -> nn.Embedding:
    """An embedding of zeros. Random initialisation on the meta device imports 80 MB of torch's compiler."""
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
