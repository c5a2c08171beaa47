"""The paper's scoring on a pretrained BERT, plus a classifier of right and wrong uses: the verdict head."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from recommender.networks.base import (
    MAX_DEFINITION_LENGTH,
    Candidates,
    Context,
    DefinedIdiom,
    Evidence,
    Network,
    padded,
)
from recommender.networks.pretrained import Pretrained
from recommender.networks.transformer import Rows, Transformer, pack
from recommender.problems import BLANK
from recommender.slots import Slot

LETTERS = len(BLANK)
_OTHER_BLANK = re.compile("__+")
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
    """An input of the encoder. `stretch` gets token type 1, and `beside` follows after [SEP]."""

    before: str
    stretch: str
    after: str = ""
    beside: str = ""


class Bert(Network):
    name = "bert"
    unknown_idiom = BLANK
    # The mean of `Context.letters` in training: the part of the prediction that ignores the sentence.
    mean_mlm_states: Tensor

    def __init__(self, pretrained: Pretrained, idioms: Sequence[str], trained: int, width: int = 256) -> None:
        """The encoder starts without values: training or the stored weights supply them."""
        hidden = pretrained.config["hidden_size"]
        super().__init__(idioms, trained, hidden, width)
        self.pretrained = pretrained
        self.characters = Characters(pretrained.vocabulary)
        with torch.device("meta"):
            self.encoder = Transformer(pretrained.config)
        self.verdict = nn.Sequential(nn.Linear(2 * hidden, width), nn.GELU(), nn.Linear(width, 1))
        self.mlm_bias = nn.Parameter(pretrained.original("cls.predictions.bias").clone())
        self.register_buffer("mean_mlm_states", torch.zeros(LETTERS, hidden))
        # If set, gives the lower layers' states (T, hidden) for tokenised texts, in place of running them.
        self.cached_states: Callable[[Sequence[np.ndarray]], list[Tensor]] | None = None

    def settings(self) -> dict[str, Any]:
        return {"idioms": self.idioms, "trained": self.trained, "width": self.usage.shape[1]}

    def forward(self, slots: Sequence[Slot]) -> Context:
        return self.read_and_probe(slots, np.zeros((len(slots), 0)))[0]

    def read_and_probe(self, slots: Sequence[Slot], probes: np.ndarray) -> tuple[Context, Tensor]:
        """Also the final states (B, P, hidden) of the characters at `probes` (B, P) in the slots' texts."""
        states, asked = self.encode([Marked(slot.left, slot.blank, slot.right) for slot in slots], probes)
        offsets = padded([[i if c.isalnum() else -1 for i, c in enumerate(s.filled())] for s in slots], -1)
        blank = asked[:, 1 : 1 + LETTERS]
        context = self.context(states[:, 1:-1], blank.mean(1), self.tensor(offsets))
        context.letters = self.encoder.mlm_head(blank)
        return context, asked[:, 1 + LETTERS :]

    def define(self, entries: Sequence[DefinedIdiom]) -> Tensor:
        texts = [
            Marked("", idiom, beside=definition[:MAX_DEFINITION_LENGTH]) for idiom, definition in entries
        ]
        return self.meaning(self.encode(texts)[1][:, 1:].mean(1))

    def candidates(self, idioms: Sequence[str], meanings: Tensor | None = None) -> Candidates:
        candidates = super().candidates(idioms, meanings)
        characters, indexes = self.spell(idioms).unique(return_inverse=True)
        candidates.spelling = self.encoder.characters(characters), indexes
        return candidates

    def score(self, context: Context, candidates: Candidates) -> tuple[Evidence, Tensor]:
        """Adds `letters`: how far the sentence raises the masked-LM logits of a candidate's characters."""
        evidence, attention = super().score(context, candidates)
        assert candidates.spelling and context.letters is not None
        embeddings, indexes = candidates.spelling
        logits = embeddings @ (context.letters - self.mean_mlm_states).mT  # (B, characters, 4)
        evidence["letters"] = logits.gather(1, indexes.expand(len(logits), -1, -1)).mean(-1).float()
        return evidence, attention

    def verdicts(self, uses: Sequence[tuple[Slot, DefinedIdiom]]) -> Tensor:
        """For each idiom set in its slot, the log-odds (B,) that it is used correctly."""
        return self.verdict(self.verdict_inputs(uses))[:, 0].float()

    def verdict_inputs(self, uses: Sequence[tuple[Slot, DefinedIdiom]]) -> Tensor:
        """The states (B, 2 * hidden) of [CLS] and of the idiom, read in place beside its definition."""
        texts = [
            Marked(slot.left, idiom, slot.right, definition[:MAX_DEFINITION_LENGTH])
            for slot, (idiom, definition) in uses
        ]
        _, asked = self.encode(texts)
        return torch.cat([asked[:, 0], asked[:, 1:].mean(1)], dim=-1)

    def spell(self, idioms: Sequence[str]) -> Tensor:
        """Four character ids (C, 4) each: a long idiom's first and last two, a short word's with repeats."""
        fours = [i[:2] + i[-2:] if len(i) > LETTERS else [i[p] for p in _four_places(i)] for i in idioms]
        return self.tensor([[self.characters[character] for character in four] for four in fours])

    def character_logits(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.encoder.characters.weight, self.mlm_bias)

    def tokenize(self, text: Marked) -> np.ndarray:
        """Token ids and token types (2, T). A text with several blanks has the same tokens for each."""
        first, separator = self.characters.known["[CLS]"], self.characters.known["[SEP]"]
        whole = text.before + text.stretch + text.after
        ids = [first, *map(self.characters.__getitem__, whole), separator]
        if text.beside:
            ids += [*map(self.characters.__getitem__, text.beside), separator]
        tokens = np.array([ids, [0] * len(ids)], dtype=np.int16)
        spans = [match.span() for match in _OTHER_BLANK.finditer(whole)]
        for start, end in [*spans, (len(text.before), len(text.before) + len(text.stretch))]:
            tokens[1, start + 1 : end + 1] = 1
        return tokens

    def encode(self, texts: Sequence[Marked], probes: np.ndarray | None = None) -> tuple[Tensor, Tensor]:
        """Every token's state, and the final states of [CLS], four places of the stretch, and the probes."""
        sequences = [self.tokenize(text) for text in texts]
        focus = self.tensor([[0, *(1 + len(t.before) + p for p in _four_places(t.stretch))] for t in texts])
        probed = self.tensor(np.zeros((len(texts), 0)) if probes is None else probes + 1)
        if self.cached_states is None:
            return self.encoder(*self.packed(sequences), focus, probed)
        lengths = self.tensor([sequence.shape[1] for sequence in sequences])
        states = nn.utils.rnn.pad_sequence(self.cached_states(sequences), batch_first=True)
        return self.encoder.upper(states, torch.arange(states.shape[1]) < lengths[:, None], focus, probed)

    def packed(self, sequences: Sequence[np.ndarray]) -> tuple[Rows, Tensor]:
        """The distinct sequences in rows, and every sequence's places (B, T) in the flattened rows."""
        distinct = {sequence.tobytes(): sequence for sequence in sequences}
        lengths = [sequence.shape[1] for sequence in distinct.values()]
        row_length = self._row_length(lengths)
        starts, rows = pack(lengths, row_length)
        grid = np.zeros((4, rows * row_length), dtype=np.int64)
        for owner, (start, sequence) in enumerate(zip(starts, distinct.values(), strict=True), 1):
            cells = grid[:, start : start + sequence.shape[1]]
            cells[:2], cells[2], cells[3] = sequence, np.arange(sequence.shape[1]), owner
        start_of = dict(zip(distinct, starts, strict=True))
        places = np.array([start_of[s.tobytes()] for s in sequences])[:, None] + np.arange(max(lengths))
        return Rows(*self.tensor(grid).view(4, rows, row_length)), self.tensor(places % grid.shape[1])

    def _row_length(self, lengths: list[int]) -> int:
        if self.usage.is_cuda:
            return -(-max(*lengths, 128) // 16) * 16
        # On a CPU every padding token costs as much as a real one, so find the tightest fit.
        choices = range(max(lengths), min(sum(lengths), max(lengths) + 96) + 1)
        return min(choices, key=lambda length: pack(lengths, length)[1] * length * (1 + length / 2000))


def _four_places(stretch: str) -> list[int]:
    """Four indexes spread evenly over a stretch of any length."""
    return [place * len(stretch) // LETTERS for place in range(LETTERS)]
