"""The training loop of both models."""

import math
import random
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor

from recommender.datafiles import DataError
from recommender.networks.base import MAX_DEFINITION_LENGTH, DefinedIdiom, Network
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
    # Off in tuning, which has no sentences for most idioms: decay would only erase their usage vectors.
    weight_decay: bool = True


class Objective(Protocol):
    """What a run trains on."""

    steps_per_epoch: int
    # A checkpoint is refused unless this is the same as when it was written.
    identity: dict[str, object]
    # Whatever else must be in a checkpoint for a resumed run to end with the same weights.
    state: dict[str, Any]

    def losses(self, step: int, progress: float, rng: random.Random) -> dict[str, Tensor]: ...


class FromScratch:
    """Sentences against the batch's other idioms and hard negatives, which it mines as it goes."""

    def __init__(self, network: Network, corpus: Corpus, plan: Plan) -> None:
        is_bert = isinstance(network, Bert)
        self.network = network
        self.sampler = Sampler(corpus, plan.batch_size, plan.seed, is_bert, 0.75 if is_bert else 0.1)
        self.steps_per_epoch = self.sampler.steps_per_epoch
        self.identity = _identity(corpus, plan)
        self.state: dict[str, Any] = {"rivals": torch.arange(network.trained), "sampled": {}}

    def losses(self, step: int, progress: float, rng: random.Random) -> dict[str, Tensor]:
        network = self.network
        rivals = self.state["rivals"] = self.state["rivals"].to(network.usage.device)
        # Reading the rivals back makes a GPU wait, so it is not done at every step.
        if step % RIVAL_STEPS == 0:
            self.state["sampled"] = {
                network.idioms[i]: network.idioms[j] for i, j in enumerate(rivals.tolist())
            }
        self.sampler.rivals = self.state["sampled"]
        batch = self.sampler.batch(step, rng)
        with torch.autocast("cuda", torch.bfloat16, enabled=rivals.is_cuda and isinstance(network, Bert)):
            losses, scores = step_losses(network, self.sampler, batch, progress, rng)
        rows = network.tensor([network.rows[entry.idiom] for entry in batch.candidates])
        close = scores.topk(min(8, len(rows))).indices[:, rng.randrange(min(8, len(rows)))]
        rivals[rows[network.tensor(batch.targets)]] = rows[close]
        return losses


def train(corpus: Corpus, plan: Plan, output: Path, resume: bool, report: Callable[[str], None]) -> Network:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(plan.seed)
    torch.set_float32_matmul_precision("high")
    # cuDNN would plan its attention anew for each batch's shape.
    torch.backends.cuda.enable_cudnn_sdp(False)
    saved = read_checkpoint(output, _identity(corpus, plan)) if resume else None
    report(
        f"Preparing {plan.model} on {device}: {len(corpus.uses):,} examples of {len(corpus.trained):,} idioms"
    )
    network = (
        _new_bert(corpus, device) if plan.model == Bert.name else _new_bilstm(corpus, plan, device, not saved)
    )
    optimise(network, FromScratch(network, corpus, plan), plan, output, saved, report)
    report("Encoding the dictionary")
    _fill_tables(network, corpus)
    save_network(network, output)
    (output / CHECKPOINT).unlink(missing_ok=True)
    return network


def optimise(
    network: Network,
    objective: Objective,
    plan: Plan,
    output: Path,
    saved: dict[str, Any] | None,
    report: Callable[[str], None],
) -> None:
    """AdamW with a linear warm-up and decay, going on from the checkpoint `saved` if there is one."""
    output.mkdir(parents=True, exist_ok=True)
    optimizer = _optimizer(network, plan.learning_rate, plan.weight_decay)
    steps = math.ceil(plan.epochs * objective.steps_per_epoch)
    step, spent = 0, 0.0
    if saved:
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        step, spent, objective.state = saved["step"], saved["spent"], saved["objective"]
        report(f"Resuming at step {step}")

    started = time.monotonic() - spent
    reported, checkpointed = -math.inf, spent
    network.train()
    while (progress := max(step / steps, spent / 60 / plan.minutes)) < 1:
        rng = random.Random(f"{plan.seed} step {step}")
        torch.manual_seed(rng.getrandbits(32))
        losses = objective.losses(step, progress, rng)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(
                (progress + 1 / steps) / WARM_UP, (1 - progress) / (1 - WARM_UP)
            )
        optimizer.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()

        step, spent = step + 1, time.monotonic() - started
        if spent - reported >= REPORT_SECONDS:
            reported = spent
            figures = "  ".join(f"{name} {loss.item():.3f}" for name, loss in losses.items())
            epoch = step / objective.steps_per_epoch
            report(f"{progress:4.0%}  step {step}  epoch {epoch:.2f}  {spent:.0f} s  {figures}")
        if spent - checkpointed >= CHECKPOINT_SECONDS:
            checkpointed = spent
            state = {
                "network": network.state_dict(),
                "optimizer": optimizer.state_dict(),
                "identity": objective.identity,
                "objective": objective.state,
                "step": step,
                "spent": spent,
            }
            torch.save(state, output / f"{CHECKPOINT}.part")
            (output / f"{CHECKPOINT}.part").replace(output / CHECKPOINT)
    network.eval()
    report(f"Trained for {step} steps ({step / objective.steps_per_epoch:.1f} epochs)")


def _identity(corpus: Corpus, plan: Plan) -> dict[str, object]:
    return {**asdict(plan), "sentences": len(corpus.uses), "idioms": len(corpus.idioms)}


def read_checkpoint(output: Path, identity: dict[str, object]) -> dict[str, Any]:
    path = output / CHECKPOINT
    if not path.exists():
        raise DataError(f"there is no checkpoint to resume from at {path}")
    saved = torch.load(path, map_location="cpu")
    if changed := [name for name, value in identity.items() if saved["identity"].get(name) != value]:
        raise DataError(f"{path} was made with other {', '.join(changed)}; resume with the same arguments")
    return saved


def _new_bert(corpus: Corpus, device: torch.device) -> Bert:
    pretrained = find_encoder()
    network = Bert(pretrained, corpus.idioms, len(corpus.trained))
    tensors = {name: pretrained.tensor(name) for name, _ in network.encoder.named_parameters()}
    # In pretraining token type 1 meant "second sentence". Here it marks the idiom, so it starts near type 0.
    tensors["token_types.weight"][1].lerp_(tensors["token_types.weight"][0], 0.7)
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


def _optimizer(network: Network, learning_rate: float, weight_decay: bool) -> torch.optim.AdamW:
    """The new heads get a higher learning rate than the pretrained encoder."""
    head_rate = min(5 * learning_rate, 5e-4)
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            peak = learning_rate if name.startswith("encoder.") or isinstance(network, BiLstm) else head_rate
            decay = 0.05 if parameter.dim() > 1 and not name.startswith("encoder.") else 0.0
            if name == "usage":
                peak, decay = (learning_rate / 2, 0.1) if isinstance(network, BiLstm) else (5e-4, 0.5)
            groups.setdefault((peak, decay if weight_decay else 0.0), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": params, "peak": peak, "weight_decay": decay} for (peak, decay), params in groups.items()],
        betas=(0.9, 0.98),
        fused=True,
    )


@torch.no_grad()
def _fill_tables(network: Network, corpus: Corpus) -> None:
    """An idiom's stored meaning is the mean over its definitions."""
    entries = [
        DefinedIdiom(idiom, d) for idiom in network.idioms for d in corpus.definitions.get(idiom, [""])
    ]
    totals: Tensor = torch.zeros_like(network.meanings)
    size = 2048 if totals.is_cuda else 64
    for start in range(0, len(entries), size):
        batch = entries[start : start + size]
        totals.index_add_(0, network.tensor([network.rows[e.idiom] for e in batch]), network.define(batch))
    network.meanings.copy_(torch.nn.functional.normalize(totals, dim=-1))
    with measuring_inputs(network):
        network.read([Slot(use.left, use.right) for use in corpus.uses[:: len(corpus.uses) // 128 + 1]])
    network.frequencies.copy_(torch.tensor([corpus.counts[idiom] for idiom in network.idioms]).log1p())
