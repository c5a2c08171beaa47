"""The losses of one training step."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from recommender.datafiles import Use
from recommender.networks.base import Context, Network
from recommender.networks.bert import LETTERS, Bert
from recommender.problems import BLANK
from recommender.slots import Slot
from recommender.training.batches import GLOSS, Batch, Sampler, cropped
from recommender.words import word_spans

USAGE_DROPOUT = 0.25
HIDDEN_SHARE = 0.06
MOST_HIDDEN = 4
IGNORED = -100
# Labelled misuse is scarce, so it is kept for the end of training, when the rest has been learnt.
JUDGED_FROM = 0.6
FAITHFUL_FROM = 0.3


def step_losses(
    network: Network, sampler: Sampler, batch: Batch, progress: float, rng: random.Random
) -> tuple[dict[str, Tensor], Tensor]:
    """The losses by name, and the candidates' scores (B, C)."""
    losses = {}
    if isinstance(network, Bert):
        slots = [cropped(use, rng) for use in batch.uses]
        context, losses["masked_lm"] = _masked_lm_loss(network, slots, batch.uses, rng)
        losses["verdict"] = _verdict_loss(network, sampler, batch.uses, progress, rng)
    else:
        slots = [Slot(use.left, use.right) for use in batch.uses]
        context = network.read(slots)

    candidates = network.candidates(
        [idiom for idiom, _ in batch.candidates], network.define(batch.candidates)
    )
    # Dropping an idiom's usage vector teaches the network to score a new idiom from its definition alone.
    candidates.usages = candidates.usages * (torch.rand_like(candidates.usages[:, :1]) > USAGE_DROPOUT)
    evidence, attention = network.score(context, candidates)
    scores = network.total(evidence)
    losses["choice"] = cross_entropy(scores, network.tensor(batch.targets), label_smoothing=0.02)
    if isinstance(network, Bert) and progress >= FAITHFUL_FROM:
        vectors = candidates.meanings + candidates.usages
        losses["faithful"] = _faithfulness_loss(network, slots, batch.targets, attention, vectors)
    return losses, scores.detach()


def _masked_lm_loss(
    network: Bert, slots: Sequence[Slot], uses: Sequence[Use], rng: random.Random
) -> tuple[Context, Tensor]:
    """Reads the slots. The loss is on the idiom's characters and on a few others, masked at random."""
    noisy, probes, hidden = (
        [],
        np.zeros((len(slots), MOST_HIDDEN)),
        np.full((len(slots), MOST_HIDDEN), IGNORED),
    )
    for row, slot in enumerate(slots):
        characters = list(slot.filled())
        count = min(MOST_HIDDEN, int(len(characters) * HIDDEN_SHARE * 2 * rng.random()))
        for column, place in enumerate(rng.sample(range(len(characters)), count)):
            if characters[place].isalnum():
                probes[row, column], hidden[row, column] = place, network.characters[characters[place]]
                characters[place] = "_"
        text = "".join(characters)
        noisy.append(Slot(text[: len(slot.left)], text[len(slot.left) + LETTERS :]))
    context, probed = network.read_and_probe(noisy, probes)
    assert context.letters is not None
    network.mean_mlm_states.lerp_(context.letters.detach().float().mean(0), 0.05)
    spellings = network.spell([use.idiom for use in uses])
    own = cross_entropy(network.character_logits(context.letters.flatten(0, 1)), spellings.flatten())
    logits = network.character_logits(network.encoder.mlm_head(probed.flatten(0, 1)))
    others = cross_entropy(logits, network.tensor(hidden).flatten(), ignore_index=IGNORED, reduction="sum")
    return context, 0.7 * own + 0.3 * others / max(1, int((hidden != IGNORED).sum()))


def _verdict_loss(
    network: Bert, sampler: Sampler, uses: Sequence[Use], progress: float, rng: random.Random
) -> Tensor:
    sentences = [use for use in uses if use.source not in (GLOSS, "related")] or uses
    examples = list(sampler.swaps(sentences[: max(1, len(uses) // 8)], rng))
    if progress >= JUDGED_FROM and sampler.corpus.judged:
        examples += rng.choices(sampler.corpus.judged, k=max(1, len(uses) // 48))
    odds = network.verdicts([(Slot(use.left, use.right), sampler.entry(use.idiom, rng)) for use in examples])
    labels = network.tensor([0.97 if use.correct else 0.03 for use in examples], np.float32)
    return 1.5 * binary_cross_entropy_with_logits(odds, labels)


def _faithfulness_loss(
    network: Bert, slots: Sequence[Slot], targets: list[int], attention: Tensor, vectors: Tensor
) -> Tensor:
    """Teach the answer's attention to fall on the words without which the answer is less likely."""
    rows = [row for row, slot in enumerate(slots) if 16 <= len(slot.filled()) <= 64][
        : max(1, len(slots) // 32)
    ]
    variants: list[Slot] = []
    owners: list[int] = []
    # Per word: its sentence, the variant without it, the variant with every word, its start and its end.
    words = []
    for number, row in enumerate(rows):
        left, right, _ = slots[row]
        after, whole = len(left) + len(BLANK), len(variants)
        variants.append(slots[row])
        for start, end in word_spans(slots[row].filled(), [(len(left), after)]):
            words.append((number, len(variants), whole, start, end))
            if end <= len(left):
                variants.append(Slot(left[:start] + left[end:], right))
            else:
                variants.append(Slot(left, right[: start - after] + right[end - after :]))
        owners += [targets[row]] * (len(variants) - whole)
    if not words:
        return attention.new_zeros(())

    sentence, variant, original, starts, ends = network.tensor(words).T
    with torch.no_grad():
        network.eval()
        scores = (network.read(variants).blank @ vectors.T).float()
        network.train()
        likelihood = -cross_entropy(scores, network.tensor(owners), reduction="none")
        harm = (likelihood[original] - likelihood[variant]).clamp(min=0)
        totals = harm.new_zeros(len(rows)).index_add_(0, sentence, harm)
    chosen = attention[network.tensor(rows), network.tensor([targets[row] for row in rows])]  # (rows, T)
    places = torch.arange(chosen.shape[1], device=chosen.device)
    on_word = (chosen[sentence] * ((places >= starts[:, None]) & (places < ends[:, None]))).sum(1)
    return -0.3 * (harm / (totals[sentence] + 0.5) * (on_word + 1e-6).log()).sum() / len(rows)
