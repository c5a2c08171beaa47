import pytest

from quiz.practice.tests.playing import answer, start, steps
from quiz.system.client import system
from recommender.interface import ModelUnavailable


@pytest.fixture(autouse=True)
def starting_on_bilstm(bank, monkeypatch):
    system.version()
    # Whatever the test switches to, the next one finds the model that was loaded before.
    monkeypatch.setattr(system.host, "_model", system.host._model)
    monkeypatch.setattr(system.host, "_state", system.host._state)


def test_an_old_answer_keeps_the_model_that_it_was_compared_with(client):
    first, second = steps(start(client))[:2]
    before = answer(client, first).context["feedback"]
    system.switch_to("bert")
    assert answer(client, second).context["feedback"].model_version.startswith("bert-")
    assert client.get(first.get_absolute_url()).context["feedback"] == before
    assert before.model_version.startswith("bilstm-")


def test_without_the_encoder_the_site_works_on_bilstm_and_says_so(client, monkeypatch, tmp_path):
    monkeypatch.setenv("CHENGYU_ENCODER", str(tmp_path))
    with pytest.raises(ModelUnavailable):
        system.switch_to("bert")
    page = answer(client, steps(start(client))[0])
    assert page.context["feedback"].model_version.startswith("bilstm-")
    assert "The stronger model (bert) is not available" in page.text
