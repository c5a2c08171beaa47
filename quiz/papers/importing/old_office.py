"""Converts .doc, .wps, .rtf and .xls through LibreOffice, where it is installed."""

import os
import shutil
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils.translation import gettext as _

from .limits import MAX_FILE_BYTES, ImportRefused, check_bulk

MAX_SECONDS = 60

_COMPOUND_FILE, _RICH_TEXT = b"\xd0\xcf\x11\xe0", b"{\\rtf"
# The stream that tells what a compound file is, and what to make of it.
_STREAMS = {"WordDocument": "docx", "Workbook": "xlsx", "Book": "xlsx"}
# A stranger's file must not run macros, nor fetch the files and addresses that it links to.
_SETTINGS = [
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Writer/Content/Update", "Link", "2"),
    ("Calc/Content/Update", "Link", "1"),
]


def modernised(data: bytes) -> bytes:
    """A file in an old format as .docx or .xlsx, and any other file as it is."""
    if not data.startswith((_COMPOUND_FILE, _RICH_TEXT)):
        return data
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise ImportRefused(_("This file has a password. Save a copy without one and upload that."))
    # A document with a sheet embedded in it has both streams, and converts to only one format.
    formats = [to for stream, to in _STREAMS.items() if f"{stream}\0".encode("utf-16-le") in data]
    for extension in ["docx"] if data.startswith(_RICH_TEXT) else dict.fromkeys(formats):
        if converted := _converted(data, extension):
            return converted
    raise ImportRefused(_("This is an old Word, Excel or WPS format. Open it and save it as .docx or .xlsx."))


def _converted(data: bytes, extension: str) -> bytes | None:
    program = shutil.which("soffice")
    if not program:
        return None
    with TemporaryDirectory(prefix="chengyu-import-") as name:
        folder = Path(name)
        (folder / "paper").write_bytes(data)
        # A profile of its own, because LibreOffice hands its work to any other that uses the same one.
        _write_profile(folder / "profile")
        command = [program, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
        _run([*command, "--convert-to", extension, "paper"], folder)
        result = folder / f"paper.{extension}"
        if not result.exists():
            return None
        check_bulk(result.stat().st_size, MAX_FILE_BYTES)
        return result.read_bytes()


def _write_profile(profile: Path) -> None:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}">'
        f'<prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )


def _run(command: list[str], folder: Path) -> None:
    environment = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(folder), "TMPDIR": str(folder)}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdin=quiet, stdout=quiet, stderr=quiet, process_group=0
    ) as process:
        try:
            process.wait(MAX_SECONDS)
        except subprocess.TimeoutExpired:
            # The command is only a launcher, so its whole group has to go.
            os.killpg(process.pid, signal.SIGKILL)
