"""The weight files keep the first release's tensor names. This maps them to the code's and back."""

_STORED = {
    "token_types": "marks",
    "mlm_head": "speller",
    "mlm_bias": "letter_bias",
    "mean_mlm_states": "usual_letters",
    "attention_output": "mix",
    "attention_norm": "mix_norm",
    "intermediate": "expand",
    "output": "shrink",
    "output_norm": "shrink_norm",
}
_IN_CODE = {stored: name for name, stored in _STORED.items()}


def stored_name(name: str) -> str:
    return ".".join(_STORED.get(part, part) for part in name.split("."))


def code_name(name: str) -> str:
    return ".".join(_IN_CODE.get(part, part) for part in name.split("."))
