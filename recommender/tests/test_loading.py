import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from recommender.interface import ModelUnavailable
from recommender.loading import load
from recommender.manifest import Manifest
from recommender.networks.pretrained import find_encoder
from recommender.resources import WEIGHTS_DIR


def python(code, **environment):
    root = WEIGHTS_DIR.parent.parent
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=root, env=os.environ | environment, capture_output=True, text=True)


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(WEIGHTS_DIR / "bilstm", tmp_path / "bilstm")


@pytest.fixture
def empty_hub():
    """A mirror that has nothing, and the list of what it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(404)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_the_site_can_import_the_loader_without_torch():
    result = python("import sys, recommender.loading; print('torch' in sys.modules)")
    assert result.stdout == "False\n"


def test_loading_writes_nothing_to_the_shared_temp_folder(tmp_path):
    result = python("from recommender.loading import load; print(load('bilstm').name)", TMPDIR=str(tmp_path))
    assert result.stdout == "bilstm\n"
    assert not list(tmp_path.glob("jieba*"))


def test_an_unknown_model_is_refused_with_the_known_names():
    with pytest.raises(ModelUnavailable, match="bilstm or bert"):
        load("gpt")


@pytest.mark.parametrize("name", ["network.safetensors", "model.json"])
@pytest.mark.parametrize("harm", [os.remove, lambda path: os.truncate(path, 100)])
def test_damaged_weights_are_named_with_a_remedy(copy, name, harm):
    harm(copy / name)
    with pytest.raises(ModelUnavailable, match=f"{name} is missing or damaged.*Restore"):
        load("bilstm", weights=copy)


def test_weights_of_the_other_model_are_refused(copy):
    with pytest.raises(ModelUnavailable, match="holds a bilstm model"):
        load("bert", weights=copy)


def test_the_version_follows_weights_and_calibration(copy):
    manifest = Manifest.read(copy)
    versions = {manifest.version}
    manifest.calibration.choice["meaning"] += 1
    versions.add(manifest.version)
    manifest.checksums["network.safetensors"] = "other"
    assert len({*versions, manifest.version}) == 3


def test_a_folder_without_the_encoder_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CHENGYU_ENCODER", str(tmp_path))
    with pytest.raises(ModelUnavailable, match=f"{tmp_path} cannot be read.*CHENGYU_ENCODER"):
        load("bert")


def test_another_encoder_than_the_tuned_one_is_refused(small_world):
    with pytest.raises(ModelUnavailable, match="not the one that was tuned"):
        load("bert")


FIND = "from recommender.networks.pretrained import find_encoder; find_encoder()"


def test_a_failed_download_names_the_remedies(tmp_path, empty_hub):
    address, asked = empty_hub
    result = python(
        FIND, HF_ENDPOINT=address, HF_HUB_CACHE=str(tmp_path), CHENGYU_ENCODER="", HF_HUB_OFFLINE="0"
    )
    assert any("8f23c25b" in path for path in asked)
    assert "DownloadFailed" in result.stderr
    assert "Set HF_ENDPOINT" in result.stderr


def test_an_encoder_that_was_found_once_needs_no_network(empty_hub):
    find_encoder()
    address, asked = empty_hub
    assert python(FIND, HF_ENDPOINT=address).returncode == 0
    assert asked == []
