"""The process that downloads the encoder. If it fails, it prints the cause.

`hf_hub_download` retries in silence for minutes, cannot continue a stopped download, checks no checksum, and
turns to Xet hosts that HF_ENDPOINT does not cover. This asks the endpoint for each file with a plain request.
"""

import fcntl
import json
import os
import sys
from pathlib import Path

import httpx2
from huggingface_hub import constants, get_session, hf_hub_url

from recommender.encoder.files import REPOSITORY, REVISION, File, size_of

_PARENT = os.getppid()


def download(file: File, folder: Path) -> None:
    target, partial = folder / file.name, file.partial_in(folder)
    if file.is_whole_at(target):
        return
    # In the hub's cache a file is a link to its content.
    for damaged in (target.resolve(), target):
        damaged.unlink(missing_ok=True)
    while (start := size_of(partial)) < file.size:
        try:
            _append(file, partial, start)
        except httpx2.TransportError:
            if size_of(partial) <= start:
                raise
        if size_of(partial) <= start:
            break
    if not file.is_whole_at(partial):
        partial.unlink(missing_ok=True)
        raise ValueError(f"{file.name} from {constants.ENDPOINT} has the wrong checksum")
    partial.replace(target)


def _append(file: File, partial: Path, start: int) -> None:
    url = hf_hub_url(REPOSITORY, file.name, revision=REVISION)
    headers = {"Accept-Encoding": "identity"}
    if token := os.environ.get("HF_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    if start:
        headers["Range"] = f"bytes={start}-"
    with get_session().stream(
        "GET", url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT
    ) as reply:
        if reply.is_error:
            raise ValueError(f"{reply.url.host} answered with status {reply.status_code}")
        if "html" in reply.headers.get("Content-Type", ""):
            raise ValueError(f"{reply.url.host} sent a web page, as a network that wants a login does")
        with partial.open("ab" if reply.status_code == 206 else "wb", buffering=0) as output:
            for chunk in reply.iter_bytes():
                if os.getppid() != _PARENT:
                    sys.exit(1)
                output.write(chunk)
                if output.tell() > file.size:
                    return


def _cause(error: Exception) -> str:
    if not isinstance(error, httpx2.RequestError):
        return str(error) or repr(error)
    host = error.request.url.host
    cause = f"{host} could not be reached ({error or type(error).__name__})"
    if host != httpx2.URL(constants.ENDPOINT).host:
        cause += f". {constants.ENDPOINT} keeps the file there, so allow that host too, or use a mirror"
    if proxies := _proxy_variables():
        cause += f". Check the proxy in {', '.join(proxies)}"
    return cause


def _proxy_variables() -> list[str]:
    names = ("all_proxy", "https_proxy", "http_proxy")
    return [name for name, value in os.environ.items() if value and name.lower() in names]


def _main(folder: Path, files: list[File]) -> None:
    for name in _proxy_variables():
        # Desktops set this scheme, which httpx does not know.
        os.environ[name] = os.environ[name].replace("socks://", "socks5h://")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder.parents[1] / "download.lock").open("wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for file in files:
            download(file, folder)


if __name__ == "__main__":
    try:
        _main(Path(sys.argv[1]), [File(*fields) for fields in json.loads(sys.argv[2])])
    except Exception as error:
        print(_cause(error))
        sys.exit(1)
