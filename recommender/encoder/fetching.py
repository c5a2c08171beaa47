"""Gets the encoder onto this machine, and tells how that is going."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import constants

from recommender.encoder.files import FILES, REMEDY, REPOSITORY, File, cache_folder, given_folder, size_of
from recommender.interface import ModelUnavailable

SILENCE_SECONDS = 20
ABANDONED_SECONDS = 3600


class DownloadFailed(ModelUnavailable):
    """A later try may work."""


@dataclass(frozen=True)
class Progress:
    percent: int
    # What is wrong, while the download still waits.
    trouble: str = ""


def print_progress(progress: Progress) -> None:
    if progress.trouble or progress.percent % 5 == 0:
        line = progress.trouble or f"Downloading {REPOSITORY} (412 MB): {progress.percent}%"
        print(line, file=sys.stderr, flush=True)


def encoder_folder(report: Callable[[Progress], None] = print_progress) -> Path:
    """The folder with the encoder, after downloading whatever is missing or damaged."""
    return given_folder() or fetch(cache_folder(), FILES, report)


def fetch(folder: Path, files: Sequence[File], report: Callable[[Progress], None]) -> Path:
    _delete_abandoned(folder.parents[1] / "blobs")
    wanted = [file for file in files if not file.is_whole_at(folder / file.name)]
    if not wanted:
        return folder
    # In a new process: on macOS, looking up the proxy can crash a forked one, such as a server's worker.
    command = [sys.executable, "-P", "-m", "recommender.encoder.download", str(folder), json.dumps(wanted)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, errors="replace") as child:
        try:
            cause = _watch(child, folder, wanted, report)
        finally:
            child.kill()
    if child.returncode:
        raise DownloadFailed(_trouble(cause or "the download was stopped"))
    return folder


def _watch(
    child: "subprocess.Popen[str]", folder: Path, files: Sequence[File], report: Callable[[Progress], None]
) -> str:
    """Returns what the download said when it ended."""
    received, changed_at, reported = 0, time.monotonic(), None
    while True:
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=0.25)[0].strip()
        now_received = sum(size_of(f.partial_in(folder)) or size_of(folder / f.name) for f in files)
        if now_received != received:
            received, changed_at = now_received, time.monotonic()
        is_silent = time.monotonic() - changed_at > SILENCE_SECONDS
        trouble = _trouble(f"nothing has come from {constants.ENDPOINT} for {SILENCE_SECONDS} seconds")
        progress = Progress(100 * received // sum(file.size for file in files), trouble if is_silent else "")
        if progress != reported:
            report(reported := progress)


def _trouble(cause: str) -> str:
    return f"{REPOSITORY} could not be downloaded: {cause.rstrip('.')}. {REMEDY}"


def _delete_abandoned(blobs: Path) -> None:
    """The hub's own client leaves a file for each download that is stopped, and never continues it."""
    for path in blobs.glob("*.incomplete"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()
