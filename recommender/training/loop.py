"""The training loop of both models."""

import math
import random
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor

from recommender.datafiles import DataError
from recommender.networks.base import MAX_DEFINITION_LENGTH, Entry, Network
from recommender.networks.bert import Bert
from recommender.networks.bilstm import BiLstm
from recommender.networks.int8 import measuring_inputs
from recommender.networks.pretrained import find_encoder
from recommender.slots import Slot
from recommender.storage import save_network
from recommender.training.batches import Sampler
from recommender.training.corpus import Corpus
from recommender.training.embeddings import segment_all, train_embeddings, vocabulary
from recommender.training.losses import step_losses

CHECKPOINT = "checkpoint.pt"
CHECKPOINT_SECONDS = 240
REPORT_SECONDS = 15
RIVAL_STEPS = 50
WARM_UP = 0.05


@dataclass(frozen=True)
class Plan:
    model: str
    epochs: float
    batch_size: int
    learning_rate: float
    seed: int = 0
    # The schedule is squeezed to end within this time, if the epochs would take longer.
    minutes: float = math.inf
    definitions: bool = True
    attention: bool = True


def train(corpus: Corpus, plan: Plan, output: Path, resume: bool, report: Callable[[str], None]) -> Network:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(plan.seed)
    torch.set_float32_matmul_precision("high")
    # cuDNN would plan its attention anew for each batch's shape.
    torch.backends.cuda.enable_cudnn_sdp(False)
    identity = {**asdict(plan), "sentences": len(corpus.uses), "idioms": len(corpus.idioms)}
    saved = _read_checkpoint(output / CHECKPOINT, identity) if resume else None
    output.mkdir(parents=True, exist_ok=True)
    report(
        f"Preparing {plan.model} on {device}: {len(corpus.uses):,} examples of {len(corpus.trained):,} idioms"
    )
    network = (
        _new_bert(corpus, device) if plan.model == Bert.name else _new_bilstm(corpus, plan, device, not saved)
    )
    is_bert = plan.model == Bert.name
    sampler = Sampler(
        corpus, plan.batch_size, plan.seed, glosses=is_bert, hard_share=0.75 if is_bert else 0.1
    )
    optimizer = _optimizer(network, plan.learning_rate)
    steps = math.ceil(plan.epochs * sampler.steps_per_epoch)
    rivals = torch.arange(network.trained, device=device)
    step, spent = 0, 0.0
    if saved:
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        step, spent, rivals, sampler.rivals = saved["step"], saved["spent"], saved["rivals"], saved["sampled"]
        rivals = rivals.to(device)
        report(f"Resuming at step {step}")

    started = time.monotonic() - spent
    reported, checkpointed = -math.inf, spent
    network.train()
    while (progress := max(step / steps, spent / 60 / plan.minutes)) < 1:
        rng = random.Random(f"{plan.seed} step {step}")
        torch.manual_seed(rng.getrandbits(32))
        batch = sampler.batch(step, rng)
        with torch.autocast(
            device.type, torch.bfloat16, enabled=device.type == "cuda" and plan.model == Bert.name
        ):
            losses, scores = step_losses(network, sampler, batch, progress, rng)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(
                (progress + 1 / steps) / WARM_UP, (1 - progress) / (1 - WARM_UP)
            )
        optimizer.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()

        rows = network.tensor([network.rows[entry.idiom] for entry in batch.candidates])
        close = scores.topk(min(8, len(rows))).indices[:, rng.randrange(min(8, len(rows)))]
        rivals[rows[network.tensor(batch.targets)]] = rows[close]
        step, spent = step + 1, time.monotonic() - started
        if step % RIVAL_STEPS == 0:
            sampler.rivals = {network.idioms[i]: network.idioms[j] for i, j in enumerate(rivals.tolist())}
        if spent - reported >= REPORT_SECONDS:
            reported = spent
            figures = "  ".join(f"{name} {loss.item():.3f}" for name, loss in losses.items())
            epoch = step / sampler.steps_per_epoch
            report(f"{progress:4.0%}  step {step}  epoch {epoch:.2f}  {spent:.0f} s  {figures}")
        if spent - checkpointed >= CHECKPOINT_SECONDS:
            checkpointed = spent
            state = {
                "network": network.state_dict(),
                "optimizer": optimizer.state_dict(),
                "identity": identity,
                "step": step,
                "spent": spent,
                "rivals": rivals,
                "sampled": sampler.rivals,
            }
            torch.save(state, output / f"{CHECKPOINT}.part")
            (output / f"{CHECKPOINT}.part").replace(output / CHECKPOINT)

    report(f"Trained for {step} steps ({step / sampler.steps_per_epoch:.1f} epochs). Encoding the dictionary")
    _fill_tables(network.eval(), corpus)
    save_network(network, output)
    (output / CHECKPOINT).unlink(missing_ok=True)
    return network


def _read_checkpoint(path: Path, identity: dict[str, object]) -> dict:
    if not path.exists():
        raise DataError(f"there is no checkpoint to resume from at {path}")
    saved = torch.load(path, map_location="cpu")
    if changed := [name for name, value in identity.items() if saved["identity"][name] != value]:
        raise DataError(f"{path} was made with other {', '.join(changed)}; resume with the same arguments")
    return saved


def _new_bert(corpus: Corpus, device: torch.device) -> Bert:
    pretrained = find_encoder()
    network = Bert(pretrained, corpus.idioms, len(corpus.trained))
    tensors = {name: pretrained.tensor(name) for name, _ in network.encoder.named_parameters()}
    # To BERT the second token type meant "second sentence"; here it points out the idiom, and starts faint.
    tensors["marks.weight"][1].lerp_(tensors["marks.weight"][0], 0.7)
    network.encoder.load_state_dict(tensors, strict=False, assign=True)
    return network.to(device)


def _new_bilstm(corpus: Corpus, plan: Plan, device: torch.device, embed: bool) -> BiLstm:
    glosses = [(i, d[:MAX_DEFINITION_LENGTH]) for i, known in corpus.definitions.items() for d in known]
    texts = [("", idiom, gloss) for idiom, gloss in glosses] if plan.definitions else []
    texts += [(use.left, use.idiom, use.right) for use in corpus.uses]
    segmented = segment_all(side for left, _, right in texts for side in (left, right))
    words = vocabulary(segmented)
    network = BiLstm(
        corpus.idioms, len(corpus.trained), words, definitions=plan.definitions, attention=plan.attention
    ).to(device)
    network.segmented = segmented
    if embed:
        train_embeddings(network, ([*network.tokens(a), *idiom, *network.tokens(b)] for a, idiom, b in texts))
    return network


def _optimizer(network: Network, learning_rate: float) -> torch.optim.AdamW:
    """What is new learns faster than what is pretrained."""
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            peak = learning_rate if name.startswith("encoder.") or isinstance(network, BiLstm) else 5e-4
            decay = 0.05 if parameter.dim() > 1 and not name.startswith("encoder.") else 0.0
            if name == "usage":
                peak, decay = (learning_rate / 2, 0.1) if isinstance(network, BiLstm) else (5e-4, 0.5)
            groups.setdefault((peak, decay), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": params, "peak": peak, "weight_decay": decay} for (peak, decay), params in groups.items()],
        betas=(0.9, 0.98),
        fused=True,
    )


@torch.no_grad()
def _fill_tables(network: Network, corpus: Corpus) -> None:
    """An idiom's stored meaning is the mean over its definitions."""
    entries = [Entry(idiom, d) for idiom in network.idioms for d in corpus.definitions.get(idiom, [""])]
    totals: Tensor = torch.zeros_like(network.meanings)
    size = 2048 if totals.is_cuda else 64
    for start in range(0, len(entries), size):
        batch = entries[start : start + size]
        totals.index_add_(0, network.tensor([network.rows[e.idiom] for e in batch]), network.define(batch))
    network.meanings.copy_(torch.nn.functional.normalize(totals, dim=-1))
    with measuring_inputs(network):
        network.read([Slot(use.left, use.right) for use in corpus.uses[:: len(corpus.uses) // 128 + 1]])
    network.frequencies.copy_(torch.tensor([corpus.counts[idiom] for idiom in network.idioms]).log1p())
