import pytest

from quiz.idioms.loading import store_idioms
from quiz.idioms.meanings import store_meaning_index
from quiz.system.client import system
from quiz.system.consultations import consultation
from quiz.system.host import State


@pytest.fixture
def found(db, client, bundled_records):
    store_idioms(
        {text: record for text, record in bundled_records[0].items() if record["level"] == 1}
        | {text: bundled_records[0][text] for text in ("井底之蛙", "坚持不懈", "欢天喜地")},
        {},
    )
    store_meaning_index()
    return lambda query: [idiom.text for idiom in client.get("/idioms/", {"q": query}).context["idioms"]]


def test_a_description_finds_its_idiom_with_or_without_the_model(found, monkeypatch):
    happy = {"欢天喜地", "兴高采烈", "喜出望外", "眉开眼笑"}
    wanted = {
        "形容坚持不懈": {"坚持不懈"},
        "Frogs in a well": {"井底之蛙"},
        "very happy": happy,
        "特別高興": happy,
    }
    system.version()
    with_model = {query: found(query) for query in wanted}
    with consultation(None, []), consultation(None, []):
        while_busy = {query: found(query) for query in wanted}
    monkeypatch.setattr(system, "state", State)
    assert while_busy == {query: found(query) for query in wanted} != with_model
    for query, fitting in wanted.items():
        assert fitting & set(with_model[query][:5]) and fitting & set(while_busy[query][:5]), query
    # These few idioms include only four glad ones.
    assert "闷闷不乐" in found("不高兴")[:3] and "闷闷不乐" not in found("高兴")[:4]
    assert found("井底之蛙") == ["井底之蛙"] and found("zzzz") == []
