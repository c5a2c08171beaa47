"""`./run gather FOLDER`: the wheels, the encoder and the script that installs them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from chengyu_site.offline import install
from recommender.encoder.fetching import encoder_folder
from recommender.encoder.files import FILES
from recommender.interface import ModelUnavailable


def gather(folder: Path, project: Path) -> None:
    encoder = encoder_folder()
    (folder / "encoder").mkdir(parents=True, exist_ok=True)
    for file in FILES:
        shutil.copyfile(encoder / file.name, folder / "encoder" / file.name)
    # pip too, which Debian's Python lacks.
    pip = [sys.executable, "-m", "pip", "wheel", "--disable-pip-version-check"]
    subprocess.run([*pip, "--wheel-dir", folder / "wheels", project, "pip"], check=True)
    paths = [*folder.glob("encoder/*"), *folder.glob("wheels/*.whl")]
    checksums = {str(path.relative_to(folder)): install.checksum(path) for path in paths}
    contents = {"made_for": install.this_python(), "checksums": checksums}
    (folder / install.CONTENTS).write_text(json.dumps(contents, indent=1), encoding="utf-8")
    shutil.copyfile(install.__file__, folder / "install.py")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Name one folder: ./run gather FOLDER")
    try:
        gather(Path(sys.argv[1]), Path(__file__).resolve().parents[2])
    except (ModelUnavailable, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The folder is not complete. {error}")
    print(f"Copy {sys.argv[1]} to a machine with {install.this_python()}, and run its install.py there.")
