"""Writes a trained network compactly and reads it back.

Large matrices are stored in 8 bits. Of BERT's layers only the change from the pretrained encoder is
stored, in 4 bits: the change is small, so its rounding error is tiny beside the weights themselves.
What tuning adds is smaller still and would be rounded away, so it has a file of its own.
"""

import json
from collections.abc import Mapping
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
from recommender.networks.names import code_name, stored_name
from recommender.networks.pretrained import Pretrained, find_encoder

NETWORK_FILE = "network.safetensors"
CHANGES_FILE = "encoder-changes.safetensors"
TUNING_FILE = "encoder-tuning.safetensors"
CONTRASTS_FILE = "contrasts.safetensors"
LARGE = 1_000_000
GROUP = 128
_FROZEN = "encoder.characters.weight"

Tensors = dict[str, Tensor]


def save_network(network: Network, folder: Path, tuned_from: Path | None = None) -> None:
    """If BERT was `tuned_from` a folder, the changes of its first training are copied from there."""
    tensors, matrices = {}, {}
    for key, tensor in network.state_dict().items():
        name = stored_name(key)
        if name == _FROZEN:
            tensors["fingerprint"] = _fingerprint(tensor).cpu()
        elif isinstance(network, Bert) and name.startswith("encoder.layers.") and tensor.dim() == 2:
            matrices[name.removeprefix("encoder.")] = tensor.cpu()
        elif tensor.numel() >= LARGE:
            steps = tensor.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
            tensors[name], tensors[f"{name}.steps"] = (tensor / steps).round().char().cpu(), steps.cpu()
        else:
            tensors[name] = tensor.half().cpu()
    files = {NETWORK_FILE: save(tensors, {"settings": json.dumps(network.settings(), ensure_ascii=False)})}
    if isinstance(network, Bert) and tuned_from:
        top = {name: m for name, m in matrices.items() if _layer_number(name) >= network.encoder.lower_depth}
        files[CHANGES_FILE] = (tuned_from / CHANGES_FILE).read_bytes()
        files[TUNING_FILE] = _changes(top, network.pretrained, [load_file(tuned_from / CHANGES_FILE)])
    elif isinstance(network, Bert):
        files[CHANGES_FILE] = _changes(matrices, network.pretrained, [])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / TUNING_FILE).unlink(missing_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    Manifest(network.name, {name: checksum(folder / name) for name in files}).write(folder)


def _changes(matrices: Tensors, pretrained: Pretrained, earlier: list[Tensors]) -> bytes:
    changes = {}
    for name, matrix in matrices.items():
        changes[name], changes[f"{name}.steps"] = to_4_bits(matrix - _changed(name, pretrained, earlier))
    return save(changes)


def _changed(name: str, pretrained: Pretrained, files: list[Tensors]) -> Tensor:
    """The pretrained matrix of this stored name, plus each file's change to it."""
    matrix = pretrained.tensor(name)
    for changes in files:
        if name in changes:
            matrix += from_4_bits(changes[name], changes[f"{name}.steps"]).view(matrix.shape)
    return matrix


def load_network(name: str, folder: Path, int8: bool) -> Network:
    with safe_open(folder / NETWORK_FILE, "pt") as file:
        settings = json.loads(file.metadata()["settings"])
    stored = load_file(folder / NETWORK_FILE)
    tensors = {
        code_name(key): tensor.float().mul_(stored.get(f"{key}.steps", 1))
        for key, tensor in stored.items()
        if not key.endswith(".steps")
    }
    network = BiLstm(**settings) if name == BiLstm.name else Bert(find_encoder(), **settings)
    if isinstance(network, Bert):
        _restore_encoder(network, tensors, folder, int8)
    network.load_state_dict(tensors, assign=True)
    return network.eval().requires_grad_(False)


def _restore_encoder(network: Bert, tensors: Tensors, folder: Path, int8: bool) -> None:
    """One matrix at a time, so that the whole encoder is never in memory in 32 bits."""
    pretrained = network.pretrained
    tensors[_FROZEN] = pretrained.tensor("characters.weight")
    if not torch.allclose(tensors.pop("fingerprint"), _fingerprint(tensors[_FROZEN]), atol=1e-3):
        raise ModelUnavailable(f"The encoder in {pretrained.folder} is not the one that was tuned. {REMEDY}")
    files = [load_file(folder / name) for name in (CHANGES_FILE, TUNING_FILE) if (folder / name).exists()]
    for name, module in list(network.encoder.layers.named_modules(prefix="layers")):
        if isinstance(module, Dense):
            weight = _changed(stored_name(f"{name}.weight"), pretrained, files)
            if int8:
                rest = (tensors.pop(f"encoder.{name}.{part}") for part in ("bias", "centre", "spread"))
                network.encoder.set_submodule(name, Int8Linear(weight, *rest))
            else:
                tensors[f"encoder.{name}.weight"] = weight


def save_contrasts(contrasts: Mapping[str, Tensor], folder: Path) -> None:
    table = torch.stack(list(contrasts.values())).half()
    metadata = {"idioms": json.dumps(list(contrasts), ensure_ascii=False)}
    (folder / CONTRASTS_FILE).write_bytes(save({"contrasts": table}, metadata))


def load_contrasts(folder: Path) -> Tensors:
    with safe_open(folder / CONTRASTS_FILE, "pt") as file:
        return dict(
            zip(json.loads(file.metadata()["idioms"]), file.get_tensor("contrasts").float(), strict=True)
        )


def _layer_number(name: str) -> int:
    return int(name.split(".")[1])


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
