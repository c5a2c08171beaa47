import pytest

from quiz.idioms.models import Idiom, Level, OriginKind
from quiz.idioms.views import PAGE_SIZE

pytestmark = pytest.mark.usefixtures("dictionary")


def listed(response):
    return [idiom.text for idiom in response.context["idioms"]]


def test_the_empty_page_offers_every_level_and_kind_of_story(client):
    page = client.get("/idioms/").text
    assert all(f"/idioms/level/{level}/" in page for level in Level.values)
    assert all(f"/idioms/stories/{kind}/" in page for kind in OriginKind.values)


def test_the_same_results_come_as_a_page_and_as_a_fragment(client):
    whole = client.get("/idioms/", {"q": "hstz"})
    part = client.get("/idioms/", {"q": "hstz"}, headers={"HX-Request": "true", "HX-Target": "results"})
    assert listed(whole) == listed(part) == ["画蛇添足"]
    assert "<html" in whole.text and "<form" not in part.text and "1 idiom found" in part.text
    assert "HX-Request" in whole["Vary"] and "HX-Request" in part["Vary"]


def test_spellings_come_before_meanings_which_can_be_seen_alone(client):
    Idiom.objects.create(text="甲乙丙丁", definition="甲。", english="she knows", frequency=10**6)
    both = listed(client.get("/idioms/", {"q": "she"}))
    assert both.index("画蛇添足") < both.index("甲乙丙丁") and len(both) == len(set(both))
    alone = listed(client.get("/idioms/", {"q": "she", "meaning": "1"}))
    assert "甲乙丙丁" in alone and "画蛇添足" not in alone


def test_pages_hold_every_result_once(client):
    first, second = (client.get("/idioms/", {"q": "*", "page": page}) for page in (1, 2))
    assert len(listed(first)) == PAGE_SIZE and "page=2" in first.text
    assert sorted(listed(first) + listed(second)) == sorted(Idiom.objects.values_list("text", flat=True))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("蛇" * 101, "at most 100 characters"),
        ("*a＊b*c*d*", "at most 4 times"),
        ("鑫鑫", "No idiom matches. Try"),
        ("迫不急待", "differ by one character"),
    ],
)
def test_a_search_without_results_says_why(client, query, message):
    assert message in client.get("/idioms/", {"q": query}).text


def test_the_query_is_shown_as_text(client):
    page = client.get("/idioms/", {"q": '"><b>蛇'}).text
    assert "<b>蛇" not in page and "&lt;b&gt;蛇" in page


def test_a_level_lists_its_own_idioms(client):
    level = Idiom.objects.get(text="画蛇添足").level
    idioms = client.get(f"/idioms/level/{level}/").context["page"]
    assert "画蛇添足" in map(str, idioms) and {idiom.level for idiom in idioms} == {level}


def test_stories_are_listed_by_kind(client):
    idioms = client.get("/idioms/stories/fable/").context["page"]
    assert "守株待兔" in map(str, idioms) and {idiom.origin_kind for idiom in idioms} == {"fable"}


@pytest.mark.parametrize("path", ["level/9/", "stories/gossip/"])
def test_an_unknown_level_or_kind_is_not_found(client, path):
    assert client.get(f"/idioms/{path}").status_code == 404
