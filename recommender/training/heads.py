"""Trains the heads of a frozen BERT on states that were computed once."""

import random
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout

from recommender.datafiles import DataError, Use
from recommender.manifest import Manifest
from recommender.networks.bert import Bert
from recommender.networks.bilstm import BiLstm
from recommender.networks.frozen import FrozenBert, Reading
from recommender.networks.pretrained import find_encoder
from recommender.storage import load_network, save_network
from recommender.training.batches import Sampler
from recommender.training.corpus import Corpus
from recommender.training.loop import Plan
from recommender.training.losses import USAGE_DROPOUT
from recommender.training.readings import Shards, most_useful, published_encoder

Report = Callable[[str], None]
STATES = "states"
# The masked-language head already works, so it moves slowly.
SPELLER_RATE = 0.15
VERDICT_EPOCHS = 6


def train_frozen(
    corpus: Corpus, plan: Plan, guide: Path, sentences: int, output: Path, report: Report
) -> None:
    """An interrupted run goes on from the states in the output folder."""
    if Manifest.read(guide).name != BiLstm.name:
        raise DataError(f"the guide in {guide} is not a {BiLstm.name} model")
    torch.manual_seed(plan.seed)
    published = published_encoder(find_encoder(), corpus)
    network = guided_by(guide, published)
    shards = Shards(published, output / STATES, report)
    if corpus.judged:
        fit_verdict(network, corpus.judged, shards.in_view(corpus.judged), plan)
    uses = most_useful(corpus, plan.seed)[:sentences]
    fit_choice(network, corpus, uses, [Reading(*fields) for fields in shards.blanks(uses)], plan, report)
    save_network(network.eval(), output)
    shutil.rmtree(output / STATES)


def guided_by(folder: Path, published: Bert) -> FrozenBert:
    guide = load_network(BiLstm.name, folder, int8=False)
    network = FrozenBert(published.pretrained, guide.settings())
    network.guide.load_state_dict(guide.state_dict())
    network.encoder.load_state_dict(published.encoder.state_dict(), assign=True)
    network.share_tables()
    for fixed in (network.guide, network.encoder, network.usage):
        fixed.requires_grad_(False)
    network.encoder.speller.requires_grad_(True)
    return network


def fit_choice(
    network: FrozenBert,
    corpus: Corpus,
    uses: Sequence[Use],
    readings: Sequence[Reading],
    plan: Plan,
    report: Report,
) -> None:
    rng, sampler = random.Random(plan.seed), Sampler(corpus, plan.batch_size, plan.seed, glosses=False)
    known = [index for index, use in enumerate(uses) if use.idiom in network.rows]
    if not known:
        raise DataError("the guide knows none of these sentences' idioms")
    batches = list(_batches(known, plan.epochs, plan.batch_size, rng))
    speller = list(network.encoder.speller.parameters())
    heads = [
        p for name, p in network.named_parameters() if p.requires_grad and not name.startswith("encoder.")
    ]
    rates = [plan.learning_rate, SPELLER_RATE * plan.learning_rate]
    optimizer = torch.optim.AdamW([{"params": heads, "weight_decay": 0.1}, {"params": speller}], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rates, total_steps=len(batches) + 1, pct_start=0.1
    )
    network.train()
    for step, batch in enumerate(batches):
        answers = [uses[index].idiom for index in batch]
        rivals = [idiom for answer in answers if (idiom := sampler.wrong_idiom(answer, rng)) in network.rows]
        loss = _choice_loss(network, [readings[index] for index in batch], answers, rivals)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        if step % 100 == 0:
            report(f"{step / len(batches):4.0%}  step {step}  choice {loss.item():.3f}")


def _choice_loss(
    network: FrozenBert, readings: list[Reading], answers: list[str], rivals: list[str]
) -> Tensor:
    columns = {idiom: column for column, idiom in enumerate(dict.fromkeys(answers + rivals))}
    rows = network.tensor([network.rows[idiom] for idiom in columns])
    meanings = network.meanings[rows]
    kept = (rows < network.trained) & (torch.rand(len(rows)) > USAGE_DROPOUT)
    vectors = meanings + network.usage[rows * kept] * kept[:, None]
    context = network.interpret(readings)
    assert context.letters is not None
    network.usual_letters.lerp_(context.letters.detach().mean(0), 0.05)
    spellings = network.encoder.characters(network.spell(list(columns))).flatten(1)  # (C, 4 * hidden)
    letters = (context.letters - context.letters.mean(0)).flatten(1) @ spellings.T / context.letters.shape[1]
    scores = context.blank @ vectors.T + network.attend(context, meanings, vectors)[1] + letters
    return cross_entropy(scores, network.tensor([columns[idiom] for idiom in answers]), label_smoothing=0.02)


def fit_verdict(network: FrozenBert, uses: Sequence[Use], states: Tensor, plan: Plan) -> None:
    labels = network.tensor([use.correct for use in uses], np.float32)
    optimizer = torch.optim.AdamW(network.verdict.parameters(), lr=3e-4, weight_decay=0.1)
    for batch in _batches(list(range(len(uses))), VERDICT_EPOCHS, 64, random.Random(plan.seed)):
        loss = binary_cross_entropy_with_logits(
            network.verdict(dropout(states[batch], 0.3))[:, 0], labels[batch]
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


def _batches(indexes: list[int], epochs: float, size: int, rng: random.Random) -> Iterator[list[int]]:
    order = [index for _ in range(int(epochs) + 1) for index in rng.sample(indexes, len(indexes))]
    order = order[: max(1, int(epochs * len(indexes)))]
    return (order[start : start + size] for start in range(0, len(order), size))
