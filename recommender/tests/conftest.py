import json

import pytest

from recommender.loading import MODEL_NAMES
from recommender.tests.shipped import shipped
from recommender.tests.tiny import LEXICON, sentences, write_encoder


@pytest.fixture(scope="package", params=MODEL_NAMES)
def model(request):
    return shipped(request.param)


@pytest.fixture(scope="package", autouse=True)
def _free_the_models():
    yield
    shipped.cache_clear()


@pytest.fixture
def lines_file(tmp_path):
    def write(*lines, name="lines.jsonl", encoding="utf-8"):
        text = "\n".join(
            line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in lines
        )
        (tmp_path / name).write_text(text + "\n", encoding=encoding)
        return tmp_path / name

    return write


@pytest.fixture
def small_world(tmp_path, monkeypatch, lines_file):
    """A dictionary of twelve idioms and a tiny encoder. Returns a file of sentences to train on."""
    for module in ("recommender.lexicon", "recommender.training.corpus"):
        monkeypatch.setattr(f"{module}.packaged_definitions", LEXICON.copy)
        monkeypatch.setattr(f"{module}.own_definitions", dict)
    monkeypatch.setattr("recommender.training.command.RESOURCE_DIR", tmp_path)
    monkeypatch.setattr("recommender.management.commands.calibrate.RESOURCE_DIR", tmp_path)
    monkeypatch.setattr("recommender.management.commands.calibrate.own_connotations", dict)
    (tmp_path / "fixtures").mkdir()
    write_encoder(tmp_path / "encoder")
    monkeypatch.setenv("CHENGYU_ENCODER", str(tmp_path / "encoder"))
    return lines_file(*sentences(), name="train.jsonl")
