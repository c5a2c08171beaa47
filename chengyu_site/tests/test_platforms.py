"""Machines that are not like the developers'."""

import json
import os
import platform
import shutil
import subprocess
import sys

import pytest

from chengyu_site.platforms import obstacle
from chengyu_site.tests.servers import ASCII_LOCALE, ROOT

LINUX = {"python_version": "3.11.2", "system": "Linux", "machine": "x86_64", "libc_ver": ("glibc", "2.36")}
MAC = {"python_version": "3.14.0", "system": "Darwin", "machine": "arm64", "mac_ver": ("14.0", (), "")}


@pytest.mark.parametrize(
    ("machine", "named"),
    [
        (LINUX, ""),
        (MAC, ""),
        (LINUX | {"python_version": "3.15.0"}, "not 3.15.0"),
        (LINUX | {"python_version": "3.9.6"}, "not 3.9.6"),
        (LINUX | {"libc_ver": ("glibc", "2.17")}, "glibc 2.17"),
        (LINUX | {"libc_ver": ("", "")}, "no glibc"),
        (MAC | {"machine": "x86_64"}, "Intel"),
        (MAC | {"mac_ver": ("13.6.1", (), "")}, "macOS 13.6.1"),
    ],
)
def test_what_torch_has_no_wheel_for_is_named(monkeypatch, machine, named):
    for name, value in machine.items():
        monkeypatch.setattr(platform, name, lambda value=value: value)
    assert named in obstacle() and bool(named) == bool(obstacle())


def test_run_says_so_before_it_installs_anything(tmp_path):
    (tmp_path / "chengyu_site").mkdir()
    for name in ("run", "requirements.txt", "chengyu_site/platforms.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    too_new = tmp_path / "python"
    too_new.write_text(
        f"#!{sys.executable}\nimport platform, runpy, sys\n"
        "platform.python_version = lambda: '3.15.0'\nrunpy.run_path(sys.argv[-1], run_name='__main__')"
    )
    too_new.chmod(0o700)
    environment = {"PYTHON": too_new, "PATH": os.environ["PATH"]}
    done = subprocess.run(tmp_path / "run", env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and "3.11 to 3.14" in done.stderr and not (tmp_path / ".venv").exists()


def test_a_paper_is_imported_in_a_locale_that_knows_no_chinese(prepared, tmp_path):
    site, paper = prepared.copy_to(tmp_path / "data", **ASCII_LOCALE), tmp_path / "期中.txt"
    paper.write_text("1. 真是____。\nA. 画蛇添足 B. 守株待兔\n答案：A", encoding="utf-8")
    site.manage("createsuperuser", "--noinput", "--username=head", "--email=")
    site.query("UPDATE accounts_user SET username = '王老师'")
    [problem] = json.loads(site.manage("import_problems", paper, "--json", "--owner=王老师"))["problems"]
    assert problem["options"] == ["画蛇添足", "守株待兔"]
    assert site.query("SELECT title FROM problems_problemset") == [("期中",)]
