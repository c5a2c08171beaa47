"""Reads the pretrained encoder's tensors under this project's names."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from recommender.encoder.fetching import encoder_folder
from recommender.encoder.files import REMEDY
from recommender.interface import ModelUnavailable
from recommender.networks.names import code_name

_MODULES = {
    "characters": ["bert.embeddings.word_embeddings"],
    "positions": ["bert.embeddings.position_embeddings"],
    "token_types": ["bert.embeddings.token_type_embeddings"],
    "norm": ["bert.embeddings.LayerNorm"],
    "mlm_head.0": ["cls.predictions.transform.dense"],
    "mlm_head.2": ["cls.predictions.transform.LayerNorm"],
}
_LAYER_MODULES = {
    "query": ["attention.self.query"],
    "key_value": ["attention.self.key", "attention.self.value"],
    "attention_output": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "intermediate": ["intermediate.dense"],
    "output": ["output.dense"],
    "output_norm": ["output.LayerNorm"],
}


class Pretrained:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.config: dict[str, Any] = json.loads((folder / "config.json").read_text(encoding="utf-8"))
            self.vocabulary = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
            with safe_open(folder / "model.safetensors", "pt") as file:
                keys = file.keys()
        except (OSError, ValueError, SafetensorError) as error:
            raise ModelUnavailable(f"The encoder in {folder} cannot be read: {error}. {REMEDY}") from error
        # The published file has TensorFlow's names for a layer norm's weight and bias.
        self._keys = {key.replace(".gamma", ".weight").replace(".beta", ".bias"): key for key in keys}

    def tensor(self, name: str) -> Tensor:
        """The tensor that `Transformer` calls by this name."""
        module, kind = code_name(name).rsplit(".", 1)
        if module.startswith("layers."):
            _, number, part = module.split(".")
            sources = [f"bert.encoder.layer.{number}.{source}" for source in _LAYER_MODULES[part]]
        else:
            sources = _MODULES[module]
        return torch.cat([self.original(f"{source}.{kind}") for source in sources])

    def original(self, key: str) -> Tensor:
        if key not in self._keys:
            raise ModelUnavailable(f"The encoder in {self.folder} has no tensor {key}. {REMEDY}")
        # Opened for each tensor: a mapping that stayed open would hold all 400 MB in the process.
        with safe_open(self.folder / "model.safetensors", "pt") as file:
            return file.get_tensor(self._keys[key]).float()


def find_encoder() -> Pretrained:
    """The folder that the user names, or else the hub's copy, downloaded once."""
    return Pretrained(encoder_folder())
