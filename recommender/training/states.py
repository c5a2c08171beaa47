"""Keeps the output of BERT's frozen lower layers on disk, so that a CPU computes it once for each text."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from recommender.datafiles import DataError
from recommender.manifest import checksum
from recommender.networks.bert import Bert
from recommender.storage import CHANGES_FILE

TEXTS_AT_ONCE = 8


class StateCache:
    """Serves as `Bert.cached_states`. A token takes 1.5 KB."""

    def __init__(self, network: Bert, weights: Path, path: Path) -> None:
        """`network`, loaded from the folder `weights`, computes what the file lacks."""
        self.network = network
        # Tuning leaves this file as it is, so one cache serves all weights tuned from the same start.
        lower_layers = checksum(weights / CHANGES_FILE)
        try:
            self.database = sqlite3.connect(path, timeout=60)
            self.database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS states (tokens BLOB PRIMARY KEY, states BLOB);"
                "CREATE TABLE IF NOT EXISTS source (checksum TEXT PRIMARY KEY);"
            )
            with self.database:
                if not (source := self.database.execute("SELECT checksum FROM source").fetchone()):
                    self.database.execute("INSERT INTO source VALUES (?)", [lower_layers])
        except sqlite3.Error as error:
            raise DataError(f"{path} cannot be used as a cache: {error}") from error
        if source and source[0] != lower_layers:
            raise DataError(f"{path} holds the states of other weights; delete it or name another file")

    def __call__(self, sequences: Sequence[np.ndarray]) -> list[Tensor]:
        distinct = {sequence.tobytes(): sequence for sequence in sequences}
        query = "SELECT states FROM states WHERE tokens = ?"
        found = {key: row[0] for key in distinct if (row := self.database.execute(query, [key]).fetchone())}
        missing = sorted(distinct.keys() - found.keys(), key=lambda key: (len(key), key))
        for start in range(0, len(missing), TEXTS_AT_ONCE):
            keys = missing[start : start + TEXTS_AT_ONCE]
            computed = dict(zip(keys, self._compute([distinct[key] for key in keys]), strict=True))
            with self.database:
                self.database.executemany("INSERT OR IGNORE INTO states VALUES (?, ?)", computed.items())
            found |= computed
        return [
            torch.frombuffer(bytearray(found[s.tobytes()]), dtype=torch.float16).view(s.shape[1], -1).float()
            for s in sequences
        ]

    @torch.no_grad()
    def _compute(self, sequences: Sequence[np.ndarray]) -> list[bytes]:
        rows, places = self.network.packed(sequences)
        # The int8 layers take fp32 alone, whatever precision the caller trains in.
        with torch.autocast("cpu", enabled=False):
            states = self.network.encoder.lower(rows).flatten(0, 1)[places].half().numpy()
        return [row[: sequence.shape[1]].tobytes() for row, sequence in zip(states, sequences, strict=True)]
