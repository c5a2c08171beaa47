"""Which files make the encoder, and where they are kept."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import constants

REPOSITORY = "google-bert/bert-base-chinese"
REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"


class File(NamedTuple):
    name: str
    size: int
    sha256: str

    def is_whole_at(self, path: Path) -> bool:
        return size_of(path) == self.size and _sha256(path, path.stat().st_mtime_ns) == self.sha256

    def partial_in(self, folder: Path) -> Path:
        return folder / f"{self.name}.partial"


FILES = (
    File("config.json", 624, "88af762cfb15fa9ce183c84dcbfdc9d635196ba635dfe81f265fdd21d67f4c4c"),
    File("vocab.txt", 109_540, "45bbac6b341c319adc98a532532882e91a9cefc0329aa57bac9ae761c27b291c"),
    File(
        "model.safetensors", 411_553_788, "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3"
    ),
)
REMEDY = (
    f"Set HF_ENDPOINT to a mirror of the Hugging Face hub, or CHENGYU_ENCODER to a folder that holds "
    f"{', '.join(file.name for file in FILES)} of {REPOSITORY}. The bilstm model needs no download."
)


def given_folder() -> Path | None:
    """The folder that the user names, or the one that an offline installation made."""
    if named := os.environ.get("CHENGYU_ENCODER"):
        return Path(named).expanduser()
    installed = Path(sys.prefix, "share", "chengyu", "encoder")
    return installed if installed.is_dir() else None


def cache_folder() -> Path:
    """Where the hub's own client would keep the files, so that a copy that is there already is used."""
    return Path(constants.HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION)


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


@cache
def _sha256(path: Path, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
