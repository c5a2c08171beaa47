"""Runs the frozen encoder over the training sentences once, keeping its states on disk."""

import copy
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from recommender.datafiles import Use
from recommender.networks.bert import Bert
from recommender.networks.frozen import read_slots, read_uses
from recommender.networks.int8 import int8_is_supported, measuring_inputs, to_int8
from recommender.networks.pretrained import Pretrained
from recommender.slots import Slot
from recommender.training.batches import SOURCE_WEIGHTS
from recommender.training.corpus import Corpus

SHARD_SIZE = 1024
BATCH_SIZE = 16
# Characters read on each side of the idiom: time is better spent on more sentences than on longer ones.
REACH = 22
MEASURED_SENTENCES = 48


def published_encoder(pretrained: Pretrained, corpus: Corpus) -> Bert:
    """BERT as published, with its layers' inputs measured for 8 bits."""
    bert = Bert(pretrained, corpus.idioms[:1], 1).eval()
    tensors = {name: pretrained.tensor(name) for name, _ in bert.encoder.named_parameters()}
    # Untuned, it would take a marked idiom for a second sentence.
    tensors["marks.weight"][1] = tensors["marks.weight"][0]
    bert.encoder.load_state_dict(tensors, strict=False, assign=True)
    with torch.no_grad(), measuring_inputs(bert):
        read_slots(bert, [_slot(use) for use in corpus.uses[:MEASURED_SENTENCES]])
    return bert


def most_useful(corpus: Corpus, seed: int) -> list[Use]:
    """The sentences in a random order in which the better sources tend to come early."""
    rng = random.Random(seed)
    return sorted(corpus.uses, key=lambda use: rng.expovariate(SOURCE_WEIGHTS.get(use.source, 1) ** 5))


class Shards:
    """States in files named by their place in the list, so that an interrupted run goes on from there."""

    def __init__(self, bert: Bert, folder: Path, report: Callable[[str], None]) -> None:
        self.bert, self.folder, self.report = copy.deepcopy(bert), folder, report
        if int8_is_supported():
            to_int8(self.bert)
        folder.mkdir(parents=True, exist_ok=True)

    def blanks(self, uses: Sequence[Use]) -> list[Any]:
        """The fields of a `Reading` for each sentence, in half precision."""

        def read(batch: Sequence[Use]) -> list[Any]:
            readings = read_slots(self.bert, [_slot(use) for use in batch])
            return [(r.tokens.half(), r.blank.half(), r.around.half(), r.offsets) for r in readings]

        return self._cached("blanks", uses, read)

    def in_view(self, uses: Sequence[Use]) -> Tensor:
        def read(batch: Sequence[Use]) -> list[Any]:
            return list(read_uses(self.bert, [(_slot(use), use.idiom) for use in batch]))

        return torch.stack(self._cached("uses", uses, read))

    @torch.no_grad()
    def _cached(
        self, name: str, uses: Sequence[Use], read: Callable[[Sequence[Use]], list[Any]]
    ) -> list[Any]:
        found = []
        for start in range(0, len(uses), SHARD_SIZE):
            shard, path = uses[start : start + SHARD_SIZE], self.folder / f"{name}-{start}.pt"
            texts = [use.text for use in shard]
            saved = torch.load(path) if path.exists() else {}
            if saved.get("texts") != texts:
                batches = (shard[first : first + BATCH_SIZE] for first in range(0, len(shard), BATCH_SIZE))
                saved = {"texts": texts, "states": [states for batch in batches for states in read(batch)]}
                torch.save(saved, path.with_suffix(".part"))
                path.with_suffix(".part").replace(path)
                self.report(f"Read {start + len(shard):,} of {len(uses):,} {name}")
            found += saved["states"]
        return found


def _slot(use: Use) -> Slot:
    return Slot(use.left[-REACH:], use.right[:REACH])
