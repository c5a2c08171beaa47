"""Writes a trained network compactly and reads it back.

Large matrices are stored in 8 bits. Of BERT's layers only the change from the pretrained encoder is
stored, in 4 bits: the change is small, so its rounding error is tiny beside the weights themselves.
"""

import json
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from recommender.encoder.files import REMEDY
from recommender.interface import ModelUnavailable
from recommender.manifest import Manifest, checksum
from recommender.networks.base import Network
from recommender.networks.bert import Bert
from recommender.networks.bilstm import BiLstm
from recommender.networks.int8 import Dense, Int8Linear
from recommender.networks.pretrained import find_encoder

NETWORK_FILE = "network.safetensors"
CHANGES_FILE = "encoder-changes.safetensors"
LARGE = 1_000_000
GROUP = 128
_FROZEN = "encoder.characters.weight"


def save_network(network: Network, folder: Path) -> None:
    tensors, changes = {}, {}
    for name, tensor in network.state_dict().items():
        if name == _FROZEN:
            tensors["fingerprint"] = _fingerprint(tensor).cpu()
        elif isinstance(network, Bert) and name.startswith("encoder.layers.") and tensor.dim() == 2:
            name = name.removeprefix("encoder.")
            change = tensor - network.pretrained.tensor(name).to(tensor.device)
            changes[name], changes[f"{name}.steps"] = (part.cpu() for part in to_4_bits(change))
        elif tensor.numel() >= LARGE:
            steps = tensor.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
            tensors[name], tensors[f"{name}.steps"] = (tensor / steps).round().char().cpu(), steps.cpu()
        else:
            tensors[name] = tensor.half().cpu()
    folder.mkdir(parents=True, exist_ok=True)
    settings = json.dumps(network.settings(), ensure_ascii=False)
    (folder / NETWORK_FILE).write_bytes(save(tensors, {"settings": settings}))
    if changes:
        (folder / CHANGES_FILE).write_bytes(save(changes))
    names = [NETWORK_FILE, CHANGES_FILE] if changes else [NETWORK_FILE]
    Manifest(network.name, {name: checksum(folder / name) for name in names}).write(folder)


def load_network(name: str, folder: Path, int8: bool) -> Network:
    with safe_open(folder / NETWORK_FILE, "pt") as file:
        settings = json.loads(file.metadata()["settings"])
    stored = load_file(folder / NETWORK_FILE)
    tensors = {
        key: tensor.float().mul_(stored.get(f"{key}.steps", 1))
        for key, tensor in stored.items()
        if not key.endswith(".steps")
    }
    network = BiLstm(**settings) if name == BiLstm.name else Bert(find_encoder(), **settings)
    if isinstance(network, Bert):
        _restore_encoder(network, tensors, folder / CHANGES_FILE, int8)
    network.load_state_dict(tensors, assign=True)
    return network.eval().requires_grad_(False)


def _restore_encoder(network: Bert, tensors: dict[str, Tensor], changes_path: Path, int8: bool) -> None:
    """One matrix at a time, so that the whole encoder is never in memory in 32 bits."""
    pretrained = network.pretrained
    tensors[_FROZEN] = pretrained.tensor("characters.weight")
    if not torch.allclose(tensors.pop("fingerprint"), _fingerprint(tensors[_FROZEN]), atol=1e-3):
        raise ModelUnavailable(f"The encoder in {pretrained.folder} is not the one that was tuned. {REMEDY}")
    changes = load_file(changes_path)
    for name, module in list(network.encoder.layers.named_modules(prefix="layers")):
        if isinstance(module, Dense):
            change = from_4_bits(changes[f"{name}.weight"], changes[f"{name}.weight.steps"])
            weight = pretrained.tensor(f"{name}.weight").add_(change.view(module.weight.shape))
            if int8:
                rest = (tensors.pop(f"encoder.{name}.{part}") for part in ("bias", "centre", "spread"))
                network.encoder.set_submodule(name, Int8Linear(weight, *rest))
            else:
                tensors[f"encoder.{name}.weight"] = weight


def _fingerprint(characters: Tensor) -> Tensor:
    return characters[:64, :8].clone()


def to_4_bits(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Two values to a byte, and the step of each group of values."""
    groups = matrix.reshape(-1, GROUP)
    steps = (groups.abs().amax(1, keepdim=True) / 8).bfloat16().clamp(min=1e-12)
    levels = (groups / steps + 7.5).round().clamp(0, 15).byte()
    return levels[:, : GROUP // 2] << 4 | levels[:, GROUP // 2 :], steps


def from_4_bits(packed: Tensor, steps: Tensor) -> Tensor:
    return torch.cat([packed >> 4, packed & 15], dim=1).float().sub_(7.5).mul_(steps.float())
