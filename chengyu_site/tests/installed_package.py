"""Tests of the installed command that CHENGYU_COMMAND names. .ci/check-wheel runs them."""

import json
import os
import re
from pathlib import Path

import pytest

from chengyu_site.tests.servers import ROOT, Site
from chengyu_site.tests.visitors import Visitor


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """With the default model and data folder, started in a folder that knows nothing of the checkout."""
    monkeypatch.chdir(tmp_path)
    defaults = dict.fromkeys(["CHENGYU_DATA_DIR", "CHENGYU_MODEL", "PYTHONPATH"], "")
    return Site(
        tmp_path / "chengyu", [os.environ["CHENGYU_COMMAND"]], XDG_DATA_HOME=str(tmp_path), **defaults
    )


def test_the_package_leaves_out_the_tests_and_the_corpus():
    [packages] = Path(os.environ["CHENGYU_COMMAND"]).parents[1].glob("lib/*/site-packages")
    [record] = packages.glob("chengyu-*/RECORD")
    assert "/weights/" in record.read_text() and not re.search("/tests/|/corpus/", record.read_text())


def test_the_package_holds_every_other_file():
    [packages] = Path(os.environ["CHENGYU_COMMAND"]).parents[1].glob("lib/*/site-packages")
    places = dict.fromkeys(["chengyu_site", "quiz", "recommender"], packages)
    places |= dict.fromkeys(["fixtures", "static", "templates"], packages / "chengyu_site" / "bundled")
    for folder, place in places.items():
        for path in (file.relative_to(ROOT) for file in (ROOT / folder).rglob("*") if file.is_file()):
            is_left_out = {"tests", "corpus", "__pycache__"} & set(path.parts)
            assert is_left_out or (place / path).exists(), path


def test_the_command_serves_the_whole_site(installed):
    with installed.serving():
        installed.wait_for(lambda health: health.get("error") or health.get("model", "").startswith("bert"))
        assert installed.health()["error"] == ""
        visitor = Visitor(installed)
        for page in ("/", "/admin/login/"):
            files = re.findall(r'"(/static/[^"]+)"', visitor.get(page).text)
            assert files and all(visitor.get(file).ok for file in files)
        round_ = visitor.start_round()
        visitor.answer(round_, 1)
        assert visitor.answers()[0]["model"].startswith("bert")
        visitor.post("/i18n/setlang/", {"language": "zh-hans"})
        assert "记分板" in visitor.get("/scoreboard/").text
        assert visitor.get("/idioms/画蛇添足/").ok
        backup = installed.manage("backup")
    installed.manage("restore", backup)
    assert installed.count("practice_answer") == 1


def test_the_command_runs_management_commands(installed):
    Path("one.jsonl").write_text(
        json.dumps({"text": "再改就是____了。", "options": ["画蛇添足", "守株待兔"]})
    )
    assert len(json.loads(installed.manage("predict", "one.jsonl", "--model=bilstm"))["probabilities"]) == 2
    assert installed.manage("check_content")
