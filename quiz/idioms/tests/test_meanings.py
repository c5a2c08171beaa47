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
    wanted = {
        "形容坚持不懈": "坚持不懈",
        "Frogs in a well": "井底之蛙",
        "very happy": "欢天喜地",
        "特別高興": "欢天喜地",
    }
    system.version()
    with_model = {query: found(query) for query in wanted}
    with consultation(None, []), consultation(None, []):
        while_busy = {query: found(query) for query in wanted}
    monkeypatch.setattr(system, "state", State)
    assert while_busy == {query: found(query) for query in wanted} != with_model
    for query, idiom in wanted.items():
        assert idiom in with_model[query][:10] and idiom in while_busy[query][:10], query
    assert found("井底之蛙") == ["井底之蛙"] and found("zzzz") == []
