"""A small encoder in the hub's format, so that bert's code can be trained and tested in seconds."""

from pathlib import Path

import torch
from transformers import BertConfig, BertForMaskedLM


def write_encoder(folder: Path, text: str) -> BertForMaskedLM:
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(text + "，。") - {"\n"})]
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.1,
    )
    model = BertForMaskedLM(config).eval()
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    return model
