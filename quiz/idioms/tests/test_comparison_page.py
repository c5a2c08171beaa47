import pytest

from quiz.idioms.comparing import named_idioms
from quiz.idioms.content import Confusables
from quiz.idioms.loading import store_confusables
from quiz.idioms.models import Idiom

PAIR = ["大相径庭", "南辕北辙"]


@pytest.fixture(autouse=True)
def dictionary(db):
    for text in [*PAIR, "背道而驰", "天壤之别", "和而不同", "塞翁失马，焉知非福"]:
        Idiom.objects.create(text=text, definition=f"{text[0]}的释义")
    members = {text: {"zh": "侧重", "en": f"Sets apart no. {n}"} for n, text in enumerate(PAIR)}
    store_confusables({"one": Confusables(zh="都指不同", en="All say that things differ", members=members)})


@pytest.mark.parametrize(
    "query",
    [
        "大相径庭 南辕北辙",
        "大相径庭、南辕北辙",
        "大相径庭，南辕北辙",
        "大相徑庭和南轅北轍",
        "大相径庭和南辕北辙的区别",
        "大相徑庭與南轅北轍有什麼不同？",
        "大相径庭 南辕北辙 区别",
        "大相径庭 vs 南辕北辙 大相径庭",
    ],
)
def test_search_offers_to_compare_the_idioms_that_it_is_given(client, query):
    page = client.get("/idioms/", {"q": query})
    assert [idiom.text for idiom in page.context["idioms"]] == PAIR and "side by side" in page.text


def test_an_idiom_with_a_comma_or_a_joining_word_stays_whole():
    assert list(map(str, named_idioms("塞翁失马,焉知非福 和而不同")[0])) == ["塞翁失马，焉知非福", "和而不同"]


def test_the_page_tells_the_members_of_a_group_apart_and_names_what_it_lacks(client):
    page = client.get("/idioms/compare/", {"q": [*PAIR, "背道而驰", "<b>不是成语"]}).text
    assert all(text in page for text in ("Sets apart no. 1", "背的释义", "Drill"))
    assert "All say that" not in page and "All say that" in client.get("/idioms/compare/", {"q": PAIR}).text
    assert "Not in the dictionary" in page and "<b>不是" not in page


@pytest.mark.parametrize("query", ["", "大相径庭", "大相径庭 南辕北辙 背道而驰 天壤之别 和而不同"])
def test_with_too_few_or_too_many_the_page_says_so_and_lists_groups(client, query):
    page = client.get("/idioms/compare/", {"q": query}).text
    assert "Name 2 to 4 idioms" in page and "All say that things differ" in page and "Drill" not in page


def test_an_entry_leads_to_its_groups(client):
    assert "/idioms/compare/?q=" in client.get("/idioms/大相径庭/").text


def test_the_box_names_the_compared_idioms_in_the_readers_script(client):
    page = client.get("/idioms/compare/", {"q": PAIR}, headers={"Accept-Language": "zh-TW"}).text
    assert 'value="大相逕庭 南轅北轍' in page
