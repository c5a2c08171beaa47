"""Goes on from trained BERT weights on a CPU: only the top layers and the heads learn.

The lower layers are frozen and their output is cached, and idioms keep their stored meanings. A step then
runs only five tokens of each text, through a third of the layers.
"""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from recommender.datafiles import Use
from recommender.evidence import Reader
from recommender.loading import load
from recommender.networks.base import DefinedIdiom
from recommender.networks.bert import LETTERS, Bert
from recommender.slots import Slot, cloze_passages
from recommender.storage import load_network, save_network
from recommender.training.corpus import ExamItem, TuningData
from recommender.training.loop import CHECKPOINT, Plan, optimise, read_checkpoint
from recommender.training.states import StateCache

T = TypeVar("T")
RIVALS = 12
# Exam options are close in meaning, so the network's scores for them are overconfident by about this factor.
EXAM_TEMPERATURE = 2.0
LETTERS_WEIGHT = 0.4
ANCHORS = 256
# Most idioms have only one or two judged sentences, which a single pass does not teach.
JUDGED_REPEATS = 2
# The result is moved this far back towards the starting weights (WiSE-FT), which undoes most forgetting.
STARTING_SHARE = 0.65
RECENTRING_SENTENCES = 800
VERDICT_EPOCHS = 10


class Tuning:
    """Each step takes the same share of the sentences, the exam items and the judged sentences."""

    def __init__(self, network: Bert, original: Reader, data: TuningData, plan: Plan) -> None:
        self.network, self.original, self.data, self.seed = network, original, data, plan.seed
        sizes = {"sentences": len(data.uses), "exam items": len(data.exams), "judged": len(data.judged)}
        self.steps_per_epoch = max(1, sum(sizes.values()) // plan.batch_size)
        self.identity: dict[str, object] = asdict(plan) | sizes
        self.state: dict[str, Any] = {}
        counts = Counter(use.idiom for use in data.uses)
        self.idioms = sorted(counts)
        self.columns = {idiom: column for column, idiom in enumerate(self.idioms)}
        self.rows = network.tensor([network.rows[idiom] for idiom in self.idioms])
        self.log_counts = torch.tensor([counts[idiom] for idiom in self.idioms]).log()
        defined = sorted(original.lexicon.items())
        self.anchors = [DefinedIdiom(*pair) for pair in defined[:: len(defined) // ANCHORS + 1]]
        words = sorted({word for item in data.exams for word in item.problem.idioms} - network.rows.keys())
        with torch.no_grad():
            self.word_meanings = dict(zip(words, original.candidates(words, {}).meanings, strict=True))

    def losses(self, step: int, progress: float, rng: random.Random) -> dict[str, Tensor]:
        with _bf16_if_fast():
            losses = {"anchor": self._anchor_loss(rng.sample(self.anchors, 3))}
            if uses := self._share(self.data.uses, step):
                losses["choice"] = self._choice_loss(uses)
            if exams := self._share(self.data.exams, step):
                losses["exam"] = self._exam_loss(exams)
            if judged := self._share(self.data.judged * JUDGED_REPEATS, step):
                losses["verdict"] = self._verdict_loss(judged)
        return losses

    def _share(self, examples: Sequence[T], step: int) -> list[T]:
        epoch, index = divmod(step, self.steps_per_epoch)
        order = np.random.default_rng([abs(self.seed), epoch]).permutation(len(examples))
        return [examples[i] for i in order[index :: self.steps_per_epoch]]

    def _choice_loss(self, uses: Sequence[Use]) -> Tensor:
        """Each sentence's idiom against those that the network finds most likely in its place."""
        network = self.network
        context = network.read([Slot(use.left, use.right) for use in uses])
        targets = torch.tensor([self.columns[use.idiom] for use in uses])
        with torch.no_grad():
            rough = context.blank @ network.trained_vectors()[self.rows].T + self.log_counts
            rivals = rough.topk(min(RIVALS, len(self.idioms))).indices
        columns, places = torch.cat([targets, rivals.flatten()]).unique(return_inverse=True)
        candidates = network.candidates([self.idioms[column] for column in columns.tolist()])
        # With the counts added, the network need not learn how often an idiom occurs in this data.
        scores = network.total(network.score(context, candidates)[0]) + self.log_counts[columns]
        return cross_entropy(scores, places[: len(uses)], label_smoothing=0.02)

    def _exam_loss(self, exams: Sequence[ExamItem]) -> Tensor:
        """An option's score is the sum over its blanks, as a wrong option may suit some of them."""
        network = self.network
        slots = [passage.slot for problem, _ in exams for passage in cloze_passages(problem)]
        columns = [column for problem, _ in exams for column in zip(*problem.options, strict=True)]
        words = [word for column in columns for word in column]
        meanings = [
            network.meanings[network.rows[w]] if w in network.rows else self.word_meanings[w] for w in words
        ]
        evidence, _ = network.score(network.read(slots), network.candidates(words, torch.stack(meanings)))
        scores = (network.total(evidence) + LETTERS_WEIGHT * evidence["letters"]) / EXAM_TEMPERATURE
        blocks = scores.split([len(column) for column in columns], dim=1)
        own = iter(block[row] for row, block in enumerate(blocks))
        totals = [torch.stack([next(own) for _ in range(problem.blanks)]).sum(0) for problem, _ in exams]
        losses = [-total.log_softmax(0)[answer] for total, (_, answer) in zip(totals, exams, strict=True)]
        return 0.5 * torch.stack(losses).mean()

    def _verdict_loss(self, uses: Sequence[Use]) -> Tensor:
        odds = self.network.verdicts(_in_place(uses, self.original))
        return 0.5 * binary_cross_entropy_with_logits(odds, _labels(uses))

    def _anchor_loss(self, anchors: Sequence[DefinedIdiom]) -> Tensor:
        """Keeps newly encoded definitions comparable with the stored meanings."""
        with torch.no_grad(), torch.autocast("cpu", enabled=False):
            before = self.original.network.define(anchors)
        return (self.network.define(anchors) - before).square().sum(1).mean()


def _bf16_if_fast() -> torch.autocast:
    """Native bf16 multiplies matrices several times as fast as fp32. Emulated, it is slower."""
    return torch.autocast("cpu", torch.bfloat16, bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def _in_place(uses: Sequence[Use], reader: Reader) -> list[tuple[Slot, DefinedIdiom]]:
    return [(Slot(use.left, use.right), reader.entry(use.idiom, {})) for use in uses]


def _labels(uses: Sequence[Use]) -> Tensor:
    return torch.tensor([0.95 if use.correct else 0.05 for use in uses])


@torch.no_grad()
def _extend_tables(network: Bert, original: Reader, data: TuningData) -> None:
    """Gives each idiom of the data a usage vector, and each idiom of the lexicon a stored meaning."""
    counts = Counter(use.idiom for use in data.uses)
    offered = {word for item in data.exams for word in item.problem.idioms if len(word) >= LETTERS}
    trained = list(dict.fromkeys([*network.idioms[: network.trained], *sorted({*counts, *offered})]))
    idioms = list(dict.fromkeys([*trained, *network.idioms, *original.lexicon]))
    known = original.candidates(idioms, {})
    network.idioms, network.trained = idioms, len(trained)
    network.rows = {idiom: row for row, idiom in enumerate(idioms)}
    network.meanings = known.meanings
    network.usage = nn.Parameter(known.usages[: len(trained)].clone())
    network.frequencies = torch.maximum(known.frequencies, torch.tensor([counts[i] for i in idioms]).log1p())


@torch.no_grad()
def recentre_blanks(network: Bert, original: Reader, uses: Sequence[Use]) -> None:
    """Tuning shifts every blank's vector alike, which favours some idioms in any sentence. This undoes it.

    The shift is measured on the shortest sentences, which are the least like exam passages.
    """
    shortest = sorted(uses, key=lambda use: len(use.text))[:RECENTRING_SENTENCES]
    slots = [Slot(use.left, use.right) for use in shortest]
    before, after = (
        torch.cat([context.blank for context in reader.read(slots)]).mean(0)
        for reader in (original, Reader(network, {}))
    )
    network.blank_norm.bias.add_(before - after)


def refit_verdict_head(network: Bert, original: Reader, judged: Sequence[Use], seed: int) -> None:
    """Further passes for the head alone. They are cheap, and teach single traps without moving the layers."""
    torch.manual_seed(seed)
    entries, size = _in_place(judged, original), 64
    with torch.no_grad(), _bf16_if_fast():
        parts = [network.verdict_inputs(entries[i : i + size]) for i in range(0, len(entries), size)]
    inputs, labels = torch.cat(parts).float(), _labels(judged)
    optimizer = torch.optim.AdamW(network.verdict.parameters(), 3e-4)
    for _ in range(VERDICT_EPOCHS):
        for batch in torch.randperm(len(labels)).split(size):
            optimizer.zero_grad()
            odds = network.verdict(nn.functional.dropout(inputs[batch], 0.1))[:, 0]
            binary_cross_entropy_with_logits(odds, labels[batch]).backward()
            optimizer.step()


def tune(
    data: TuningData,
    plan: Plan,
    start: Path,
    cache: Path,
    output: Path,
    resume: bool,
    report: Callable[[str], None],
) -> None:
    original = load(Bert.name, weights=start).reader
    network = load_network(Bert.name, start, int8=False)
    assert isinstance(network, Bert) and isinstance(original.network, Bert)
    network.cached_states = original.network.cached_states = StateCache(original.network, start, cache)
    _extend_tables(network, original, data)
    encoder = network.encoder
    heads = [network.project, network.blank_norm, network.key, network.value, network.verdict]
    for module in [*heads, encoder.mlm_head, encoder.layers[encoder.lower_depth :]]:
        module.requires_grad_(True)
    objective = Tuning(network, original, data, plan)
    saved = read_checkpoint(output, objective.identity) if resume else None
    report(
        f"Tuning on {len(data.uses):,} sentences, {len(data.exams):,} exam items, {len(data.judged):,} judged"
    )
    starting = [(tensor, tensor.detach().clone()) for tensor in network.parameters() if tensor.requires_grad]
    optimise(network, objective, plan, output, saved, report)
    for tensor, before in starting:
        tensor.detach().lerp_(before, STARTING_SHARE)
    if data.uses:
        recentre_blanks(network, original, data.uses)
    if data.judged:
        refit_verdict_head(network, original, data.judged, plan.seed)
    save_network(network, output, tuned_from=start)
    (output / CHECKPOINT).unlink(missing_ok=True)
