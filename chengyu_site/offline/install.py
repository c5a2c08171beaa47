"""Installs Chengyu from the folder that this file is in. It needs Python and no network."""

import argparse
import hashlib
import json
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

CONTENTS = "contents.json"


def this_python() -> str:
    """Wheels fit only the same kind of machine and version of Python."""
    return (
        f"Python {'.'.join(platform.python_version_tuple()[:2])} on {platform.system()} {platform.machine()}"
    )


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def install(folder: Path, target: Path) -> None:
    contents = json.loads((folder / CONTENTS).read_text(encoding="utf-8"))
    if contents["made_for"] != this_python():
        sys.exit(f"This folder was gathered for {contents['made_for']}, but this is {this_python()}.")
    for name, expected in contents["checksums"].items():
        if not (folder / name).is_file() or checksum(folder / name) != expected:
            sys.exit(f"{folder / name} is missing or damaged. Copy the folder again.")
    venv.create(target, symlinks=True)
    wheels = folder / "wheels"
    # pip runs from inside its wheel.
    pip: list[Path | str] = [
        target / "bin" / "python",
        max(wheels.glob("pip-*.whl")) / "pip",
        "--isolated",
        "install",
    ]
    subprocess.run([*pip, "--no-index", "--find-links", wheels, "--force-reinstall", "chengyu"], check=True)
    shutil.copytree(folder / "encoder", target / "share" / "chengyu" / "encoder", dirs_exist_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, help="the folder to install into, such as /opt/chengyu")
    target = parser.parse_args().target.resolve()
    try:
        install(Path(__file__).resolve().parent, target)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Chengyu was not installed. {error}")
    print(f"Start the site with {target / 'bin' / 'chengyu'}")
