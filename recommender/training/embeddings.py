"""The Bi-LSTM's vocabulary, and word embeddings trained on the corpus by skip-gram."""

import multiprocessing
import os
from collections import Counter
from collections.abc import Iterable

import torch
from torch.nn.functional import cross_entropy

from recommender.networks.bilstm import SPECIAL_WORDS, BiLstm
from recommender.words import load_segmenter, segment

MOST_WORDS = 30_000
WINDOW = 6
PAIRS_PER_STEP = 16_384
PAIRS_PER_GROUP = 64
PAIRS_PER_TOKEN = 4
TEXTS_PER_PROCESS = 20_000


def segment_all(texts: Iterable[str]) -> dict[str, list[str]]:
    distinct = list(dict.fromkeys(texts))
    processes = min(os.cpu_count() or 1, len(distinct) // TEXTS_PER_PROCESS)
    if processes < 2:
        return {text: segment(text) for text in distinct}
    load_segmenter()
    with multiprocessing.Pool(processes) as pool:
        return dict(zip(distinct, pool.map(segment, distinct, chunksize=2000), strict=True))


def vocabulary(segmented: dict[str, list[str]]) -> list[str]:
    counts = Counter(word for words in segmented.values() for word in words if len(word) > 1)
    characters = Counter("".join(segmented))
    words = [word for word, count in counts.most_common(MOST_WORDS) if count >= 3]
    return list(
        dict.fromkeys([*SPECIAL_WORDS, *(c for c, count in characters.items() if count >= 2), *words])
    )


def train_embeddings(network: BiLstm, texts: Iterable[list[str]]) -> None:
    """A word learns to pick its neighbour from among the neighbours of its group's other words."""
    stream = network.tensor([index for tokens in texts for index in network.ids(tokens)])
    shares = stream.bincount() / len(stream)
    stream = stream[torch.rand(len(stream), device=stream.device) < (2e-4 / shares[stream]).sqrt()]
    weight = network.embedding.weight
    torch.nn.init.normal_(weight[1:], std=0.05)
    neighbours = torch.zeros_like(weight, requires_grad=True)
    optimizer = torch.optim.Adam([weight, neighbours], lr=0.015, fused=True)
    labels = torch.arange(PAIRS_PER_STEP, device=stream.device)
    for _ in range(len(stream) * PAIRS_PER_TOKEN // PAIRS_PER_STEP):
        places = torch.randint_like(labels, len(stream))
        distances = torch.randint_like(labels, 1, WINDOW + 1) * (labels % 2 * 2 - 1)
        near = torch.nn.functional.embedding(stream[(places + distances) % len(stream)], neighbours)
        words, near = (x.unflatten(0, (-1, PAIRS_PER_GROUP)) for x in (network.embed(stream[places]), near))
        loss = cross_entropy((words @ near.mT).flatten(0, 1), labels % PAIRS_PER_GROUP)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    with torch.no_grad():
        weight *= 0.3 / weight.std()
