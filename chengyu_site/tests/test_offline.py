"""The offline pair, with a package and an encoder of a few bytes in place of the real ones."""

import ensurepip
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from chengyu_site.offline.gather import gather
from chengyu_site.tests.servers import ROOT
from recommender.encoder.files import FILES

NO_NETWORK = ["unshare", "--net", "--map-root-user"]
PACKAGE = {
    "encoder_files.py": (ROOT / "recommender" / "encoder" / "files.py").read_text(encoding="utf-8"),
    "huggingface_hub.py": "constants = None",
    "stand_in.py": "from encoder_files import *\ndef main(): print(*open(given_folder() / 'vocab.txt'))",
    "chengyu-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: chengyu\nVersion: 1\n",
    "chengyu-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "chengyu-1.dist-info/entry_points.txt": "[console_scripts]\nchengyu = stand_in:main\n",
    "chengyu-1.dist-info/RECORD": "",
}


def offline(*command):
    return subprocess.run(
        [*NO_NETWORK, *command], capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"}
    )


def test_a_gathered_folder_installs_without_a_network_unless_it_is_damaged(tmp_path, monkeypatch):
    if not shutil.which("unshare") or offline("true").returncode:
        pytest.skip("this system cannot give a process a network of its own")
    with zipfile.ZipFile(wheel := tmp_path / "chengyu-1-py3-none-any.whl", "w") as archive:
        for name, text in PACKAGE.items():
            archive.writestr(name, text)
    for file in FILES:
        (tmp_path / file.name).write_text("stand-in")
    monkeypatch.setenv("CHENGYU_ENCODER", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    pip_folders = (Path(ensurepip.__file__).with_name("_bundled"), "/usr/share/python-wheels")
    monkeypatch.setenv("PIP_FIND_LINKS", " ".join(map(str, pip_folders)))
    gather(tmp_path / "gathered", wheel)
    stick, target = (tmp_path / "gathered").rename(tmp_path / "USB stick"), tmp_path / "site"

    done = offline(sys.executable, stick / "install.py", target)
    assert done.returncode == 0, done.stderr
    (stick / "encoder" / "vocab.txt").write_text("damaged")
    assert "vocab.txt is missing or damaged" in offline(sys.executable, stick / "install.py", target).stderr
    assert offline(target / "bin" / "chengyu").stdout == "stand-in\n"
