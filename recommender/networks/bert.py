"""The paper's idea on a pretrained encoder, with a head that judges an idiom in plain view."""

import unicodedata
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from recommender.networks.base import MAX_DEFINITION_LENGTH, Context, Entry, Network, padded
from recommender.networks.pretrained import Pretrained
from recommender.networks.transformer import Rows, Transformer, pack
from recommender.problems import BLANK
from recommender.slots import Slot

LETTERS = len(BLANK)
# The vocabulary lacks curly quotes, dashes and ellipses, and was trained on full-width punctuation.
_PUNCTUATION = dict(zip("“”‘’—–…,?!:;()", "「」『』──⋯，？！：；（）", strict=True))


class Characters(dict[str, int]):
    """One token for each character, so that a token's index is its place in the text."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.known = {token: index for index, token in enumerate(vocabulary)}
        super().__init__({"_": self.known["[MASK]"]})

    def __missing__(self, character: str) -> int:
        plain = unicodedata.normalize("NFKC", character).lower() if character != "…" else character
        plain = "，" if plain.isspace() else _PUNCTUATION.get(plain, plain)
        self[character] = self.known.get(plain, self.known.get(character, self.known["[UNK]"]))
        return self[character]


class Marked(NamedTuple):
    """A text in which one stretch is pointed out to the encoder, and a second text to read beside it."""

    before: str
    stretch: str
    after: str = ""
    beside: str = ""


class Bert(Network):
    name = "bert"
    unknown_idiom = BLANK
    # The mean of `Context.letters` in training: what is predicted whatever the sentence.
    usual_letters: Tensor

    def __init__(self, pretrained: Pretrained, idioms: Sequence[str], trained: int, width: int = 256) -> None:
        """The encoder starts without values: training or the stored weights supply them."""
        hidden = pretrained.config["hidden_size"]
        super().__init__(idioms, trained, hidden, width)
        self.pretrained = pretrained
        self.characters = Characters(pretrained.vocabulary)
        with torch.device("meta"):
            self.encoder = Transformer(pretrained.config)
        self.verdict = nn.Sequential(nn.Linear(2 * hidden, width), nn.GELU(), nn.Linear(width, 1))
        self.letter_bias = nn.Parameter(pretrained.original("cls.predictions.bias").clone())
        self.register_buffer("usual_letters", torch.zeros(LETTERS, hidden))

    def settings(self) -> dict[str, Any]:
        return {"idioms": self.idioms, "trained": self.trained, "width": self.usage.shape[1]}

    def read(self, slots: Sequence[Slot]) -> Context:
        return self.read_and_probe(slots, np.zeros((len(slots), 0)))[0]

    def read_and_probe(self, slots: Sequence[Slot], probes: np.ndarray) -> tuple[Context, Tensor]:
        """Also the final states (B, P, hidden) of the characters at `probes` (B, P) in the slots' texts."""
        states, asked = self.encode([Marked(slot.left, BLANK, slot.right) for slot in slots], probes)
        offsets = padded([[i if c.isalnum() else -1 for i, c in enumerate(s.filled())] for s in slots], -1)
        blank = asked[:, 1 : 1 + LETTERS]
        context = self.context(states[:, 1:-1], blank.mean(1), self.tensor(offsets))
        context.letters = self.encoder.speller(blank)
        return context, asked[:, 1 + LETTERS :]

    def define(self, entries: Sequence[Entry]) -> Tensor:
        texts = [
            Marked("", idiom, beside=definition[:MAX_DEFINITION_LENGTH]) for idiom, definition in entries
        ]
        return self.meaning(self.encode(texts)[1][:, 1:].mean(1))

    def verdicts(self, uses: Sequence[tuple[Slot, Entry]]) -> Tensor:
        """For each idiom set in its slot, the log-odds (B,) that it is used correctly."""
        texts = [
            Marked(slot.left, idiom, slot.right, definition[:MAX_DEFINITION_LENGTH])
            for slot, (idiom, definition) in uses
        ]
        _, asked = self.encode(texts)
        return self.verdict(torch.cat([asked[:, 0], asked[:, 1:].mean(1)], dim=-1))[:, 0].float()

    def spell(self, idioms: Sequence[str]) -> Tensor:
        """Four characters (C, 4) for each idiom: of a longer or shorter one, the first and last two."""
        ends = [(idiom * 2)[:2] + (idiom * 2)[-2:] for idiom in idioms]
        return self.tensor([[self.characters[character] for character in end] for end in ends])

    def character_logits(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.encoder.characters.weight, self.letter_bias)

    def encode(self, texts: Sequence[Marked], probes: np.ndarray | None = None) -> tuple[Tensor, Tensor]:
        """Every state, and the final ones of [CLS], four characters of the stretch, and the probes."""
        first, separator = self.characters.known["[CLS]"], self.characters.known["[SEP]"]
        lookup = self.characters.__getitem__
        sequences = [
            [first, *map(lookup, text.before + text.stretch + text.after), separator]
            + ([*map(lookup, text.beside), separator] if text.beside else [])
            for text in texts
        ]
        lengths = [len(sequence) for sequence in sequences]
        row_length = self._row_length(lengths)
        starts, rows = pack(lengths, row_length)

        ids, marks, positions, owners = grid = np.zeros((4, rows * row_length), dtype=np.int64)
        counted = np.arange(sum(lengths)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        places = np.repeat(starts, lengths) + counted
        ids[places] = list(chain.from_iterable(sequences))
        positions[places] = counted
        owners[places] = np.repeat(np.arange(1, len(texts) + 1), lengths)
        for start, text in zip(starts + 1, texts, strict=True):
            marks[start + len(text.before) : start + len(text.before) + len(text.stretch)] = 1
        spread = [[len(t.before) + i * len(t.stretch) // LETTERS for i in range(LETTERS)] for t in texts]
        return self.encoder(
            Rows(*self.tensor(grid).view(4, rows, row_length)),
            self.tensor((starts[:, None] + np.arange(max(lengths))) % len(ids)),
            self.tensor(np.pad(np.array(spread) + 1, ((0, 0), (1, 0)))),
            self.tensor(np.zeros((len(texts), 0)) if probes is None else probes + 1),
        )

    def _row_length(self, lengths: list[int]) -> int:
        if self.usage.is_cuda:
            return -(-max(*lengths, 128) // 16) * 16
        # On a CPU every padding token costs as much as a real one, so find the tightest fit.
        choices = range(max(lengths), min(sum(lengths), max(lengths) + 96) + 1)
        return min(choices, key=lambda length: pack(lengths, length)[1] * length * (1 + length / 2000))
