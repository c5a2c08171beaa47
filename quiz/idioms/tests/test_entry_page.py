from urllib.parse import unquote

import pytest
from django.utils.html import escape, strip_tags

from quiz.idioms.meanings import store_meaning_index
from quiz.idioms.models import Idiom
from quiz.idioms.search import in_order, search

pytestmark = pytest.mark.usefixtures("dictionary")


def read(client, text, **options):
    return strip_tags(client.get(f"/idioms/{text}/", **options).text)


def test_a_core_entry_shows_all_that_is_known_of_it(client):
    idiom, page = Idiom.objects.get(text="罄竹难书"), read(client, "罄竹难书")
    fields = "pinyin definition english literal traditional usage_en quotation example right_sentence"
    for field in [*fields.split(), "wrong_sentence", "misuse_en"]:
        assert getattr(idiom, field) and escape(getattr(idiom, field)) in page, field
    assert escape(idiom.synonyms[0]["en"]) in page
    assert "disapproving" in page and "common" in page and "Add to my list" in page


def test_the_story_is_told_in_the_language_of_the_interface(client):
    idiom = Idiom.objects.get(text="守株待兔")
    assert escape(idiom.story_en) in read(client, idiom.text)
    assert idiom.story in read(client, idiom.text, headers={"Accept-Language": "zh-CN"})


def test_each_entry_credits_its_own_source(client):
    Idiom.objects.create(text="甲乙丙丁", definition="天干。")
    own, packaged, added = (read(client, text) for text in ("久久为功", "阿鼻地狱", "甲乙丙丁"))
    assert "meanings and notes are model-written" in own and "chinese-xinhua" not in own
    assert (
        "From chinese-xinhua" in packaged and "from CC-CEDICT" in packaged and "meanings and" not in packaged
    )
    assert "added by the site’s staff" in added and "chinese-xinhua" not in added


def test_english_written_here_is_not_credited_to_cedict(client):
    page = read(client, "一臂之力")
    assert (
        "a helping hand" in page and "The English is model-written" in page and "from CC-CEDICT" not in page
    )


def test_the_dialog_gets_the_entry_without_the_page_around_it(client):
    response = client.get("/idioms/画蛇添足/", headers={"HX-Request": "true", "HX-Target": "lookup-entry"})
    assert response.text.strip().startswith("<article") and "<h1" not in response.text
    assert "Open as a page" in response.text and "HX-Target" in response["Vary"]


def test_a_near_synonym_is_a_link_only_if_it_has_an_entry(client):
    synonyms = [{"idiom": text, "zh": "不同。", "en": "Differs."} for text in ("画龙点睛", "子丑寅卯")]
    Idiom.objects.create(text="甲乙丙丁", definition="天干。", synonyms=synonyms)
    page = unquote(client.get("/idioms/甲乙丙丁/").text)
    assert "/idioms/画龙点睛/" in page and "子丑寅卯" in page and "/idioms/子丑寅卯/" not in page


def test_variants_and_misspellings_name_the_form_that_is_taught(client):
    assert "Also written揠苗助长" in read(client, "拔苗助长")
    assert "/idioms/拔苗助长/" in unquote(client.get("/idioms/揠苗助长/").text)
    assert "The standard spelling is 按部就班" in read(client, "按步就班")


@pytest.mark.parametrize(
    ("typed", "entry"),
    [("畫蛇添足", "画蛇添足"), ("著手成春", "着手成春"), ("沧横流", "沧海横流"), ("着书立说", "著书立说")],
)
def test_another_spelling_redirects_to_the_entry(client, typed, entry):
    assert unquote(client.get(f"/idioms/{typed}/").url) == f"/idioms/{entry}/"


def test_a_reader_of_traditional_characters_gets_the_stored_form(client_for):
    page = read(client_for("mei", traditional=True), "玩忽职守")
    assert "玩忽職守 ·" in page and "Simplified form玩忽职守" in page


def test_an_unknown_idiom_is_offered_the_search(client):
    response = client.get("/idioms/迫不急待/")
    assert response.status_code == 404 and 'value="迫不急待"' in response.text
    assert "/idioms/迫不及待/" in unquote(response.text)


@pytest.mark.parametrize("text", ["蛇" * 5000, "a/b", "<b>", "*" * 50])
def test_a_nonsensical_address_is_not_found(client, text):
    assert client.get(f"/idioms/{text}/").status_code == 404


def test_markup_in_an_entry_stays_text(client):
    Idiom.objects.create(text="甲乙丙丁", definition="<i>", example="<i>甲乙丙丁<i>")
    page = client.get("/idioms/甲乙丙丁/").text
    assert "<i>" not in page and '&lt;i&gt;<em class="tested">甲乙丙丁</em>&lt;i&gt;' in page


def test_a_misspelling_leads_to_the_standard_spelling_and_is_not_taught(client):
    Idiom.objects.filter(text="按步就班").update(example="他按步就班地做。")
    page = client.get("/idioms/按步就班/").text
    assert Idiom(text="按部就班").get_absolute_url() in page and "✗ Misspelt" in page
    assert "Add to my list" not in page and "Examples" not in page


def test_a_misspelling_is_found_by_its_spelling_with_a_warning_and_never_by_its_meaning(client):
    Idiom.objects.filter(text__in=["按步就班", "按部就班"]).update(definition="照着规矩办事。", frequency=99)
    store_meaning_index()
    results = client.get("/idioms/?q=按步").text
    assert "✗ Misspelt" in results and "按部就班</b>" in results
    found = in_order(search("规矩办事", lambda query, count: ["按步就班"]).meanings)
    assert {"按部就班", "按步就班"} & set(map(str, found)) == {"按部就班"}


def test_a_form_that_both_scripts_share_is_not_repeated(client):
    assert "Traditional form" in read(client, "画蛇添足") and "Traditional form" not in read(
        client, "一心一意"
    )
