"""Loads a model by name. Importing this module does not import torch."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from recommender.interface import ModelUnavailable
from recommender.manifest import Manifest, Reliability
from recommender.priors import PRIORS_FILE, Priors
from recommender.resources import WEIGHTS_DIR

if TYPE_CHECKING:
    from recommender.solver import Solver

MODEL_NAMES = ("bilstm", "bert")
DEFAULT_MODEL = "bert"


def load(name: str, cache_dir: Path | None = None, *, weights: Path | None = None) -> "Solver":
    """The shipped model, or the one that `train` wrote to `weights`. jieba may cache in `cache_dir`.

    The first load of bert downloads its encoder. Raises ModelUnavailable.
    """
    from recommender.evidence import Reader
    from recommender.lexicon import read_lexicon
    from recommender.networks.int8 import int8_is_supported
    from recommender.solver import Solver
    from recommender.storage import CONTRASTS_FILE, load_contrasts, load_network
    from recommender.words import load_segmenter

    folder = weights or _shipped(name)
    manifest = Manifest.read(folder)
    if manifest.name != name:
        raise ModelUnavailable(f"{folder} holds a {manifest.name} model, not {name}.")
    manifest.verify(folder)
    precision = os.environ.get("CHENGYU_PRECISION") or "int8"
    if precision not in ("int8", "fp32"):
        raise ModelUnavailable(f"CHENGYU_PRECISION must be int8 or fp32, not {precision}.")
    network = load_network(name, folder, int8=precision == "int8" and int8_is_supported())
    load_segmenter(cache_dir)
    priors = Priors.read(folder) if PRIORS_FILE in manifest.checksums else Priors()
    contrasts = load_contrasts(folder) if CONTRASTS_FILE in manifest.checksums else {}
    return Solver(Reader(network, read_lexicon(), priors, contrasts), manifest)


@cache
def check_reliability(name: str) -> Reliability:
    """How well the shipped model's `judge` did on real sentences that it was not trained on."""
    reliability = Manifest.read(_shipped(name)).reliability
    if reliability is None:
        raise ModelUnavailable(f"The {name} model is not calibrated. Run manage.py calibrate.")
    return reliability


def _shipped(name: str) -> Path:
    if name not in MODEL_NAMES:
        raise ModelUnavailable(f"There is no model called {name}. Choose {' or '.join(MODEL_NAMES)}.")
    return WEIGHTS_DIR / name
