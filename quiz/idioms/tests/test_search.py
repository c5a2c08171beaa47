import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pypinyin.contrib.tone_convert import to_normal, to_tone3

from quiz.idioms.models import Idiom
from quiz.idioms.search import in_order, search
from quiz.idioms.tests.conftest import SAMPLE

pytestmark = pytest.mark.usefixtures("dictionary")
reading_only = settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


def spelt(query):
    return [idiom.text for idiom in in_order(search(query).by_spelling)]


def meant(query):
    return [idiom.text for idiom in in_order(search(query).by_meaning)]


@pytest.mark.parametrize(
    "query",
    [
        *["画蛇添足", "畫蛇添足", "蛇添", " 画 蛇\u3000添足。", "“画蛇添足”", "画蛇添⾜"],
        *["huashetianzu", "hua she tian", "HuaShe", "huà shé tiān zú", "huàshé", "hua4she2", "hua4 she2 t"],
        *["she'tian", "ｈｕａｓｈｅ", "hua\u0300 she\u0301", "hua1 she1"],
        *["hstz", "HST", "h s t z", "hshtz", "画?添?", "画？添？", "畫*足", "*添*", "h?tz", "hua*zu"],
    ],
)
def test_an_idiom_is_found_however_it_is_typed(query):
    assert spelt(query) == ["画蛇添足"]


@pytest.mark.parametrize("query", ["lv cao", "lü cao", "lǜcǎo", "lu:4 cao3", "lucao"])
def test_u_with_two_dots_can_be_typed_in_any_usual_way(query):
    assert spelt(query) == ["绿草如茵"]


def test_v_does_not_find_a_plain_u_except_where_pinyin_drops_the_dots():
    assert set(spelt("lv")) == {"绿草如茵", "屡见不鲜"}
    assert spelt("xvnxv") == ["循序渐进"]


def test_pinyin_matches_from_the_start_of_a_syllable_and_spaces_end_one():
    assert spelt("uashe") == []
    assert "先发制人" in spelt("xian") and "先发制人" not in spelt("xi an")


def test_the_right_tone_comes_before_a_commoner_idiom():
    assert spelt("tong4 xin1") == spelt("tòngxīn") == ["痛心疾首", "同心同德"]
    assert spelt("tong2 xin1") == ["同心同德", "痛心疾首"]


def test_a_whole_syllable_comes_before_a_commoner_one_that_starts_alike():
    Idiom.objects.filter(text="心满意足").update(frequency=10**6)
    assert spelt("ma")[3:] == ["心满意足"]


def test_wildcards_match_the_whole_idiom():
    assert set(spelt("一?一?")) == {"一心一意", "一模一样", "一朝一夕"}
    assert spelt("*马") == ["千军万马"]
    assert spelt("一?") == []


def test_the_exact_match_comes_first_and_then_the_commonest():
    for text, frequency in [("甲乙丙丁", 1), ("甲乙丙丁戊", 5), ("子甲乙丙丁", 9)]:
        Idiom.objects.create(text=text, definition="天干。", frequency=frequency)
    assert spelt("甲乙丙丁") == ["甲乙丙丁", "子甲乙丙丁", "甲乙丙丁戊"]


def test_a_modern_idiom_that_the_word_list_lacks_ranks_above_rare_ones():
    Idiom.objects.create(text="久久不去", definition="不走。", frequency=3)
    assert spelt("久久") == ["久久为功", "久久不去"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("揠苗助长", ["揠苗助长", "拔苗助长"]),
        ("沧横流", ["沧海横流"]),
        ("种瓜得瓜,种豆得豆", ["种瓜得瓜，种豆得豆"]),
        ("种瓜得瓜种豆", ["种瓜得瓜，种豆得豆"]),
        ("著手成春", ["着手成春"]),
    ],
)
def test_other_spellings_lead_to_the_entry(query, expected):
    assert spelt(query) == expected


def test_every_word_must_be_in_the_meaning():
    Idiom.objects.create(text="甲乙丙丁", definition="形容鹦鹉学说话。", english="a Parrot's chatter")
    for query in ["鹦鹉", "鸚鵡 說話", "parrot", "chat PARROT", "鹦鹉 parrot"]:
        assert meant(query) == ["甲乙丙丁"]
    assert meant("parrot snake") == meant("arrot") == []
    assert "画蛇添足" in meant("snake feet")


def test_a_misspelling_is_offered_the_idioms_one_character_away():
    assert [idiom.text for idiom in in_order(search("迫不急待").near)] == ["迫不及待"]
    assert search("迫不及待").near == []


@pytest.mark.parametrize("query", ["%", "_", "\\", "(", "[v-", ".+", "' OR 1=1 --", "画%足", "123", "😀"])
def test_the_syntax_of_sql_and_regular_expressions_is_plain_text(query):
    assert spelt(query) == []


@given(
    st.sampled_from(SAMPLE.split()), st.sampled_from([str, to_normal, to_tone3]), st.sampled_from(["", " "])
)
@reading_only
def test_every_idiom_is_found_by_its_own_pinyin(text, style, separator):
    syllables = Idiom.objects.get(text=text).pinyin.replace("，", " ").split()
    assert text in spelt(separator.join(map(style, syllables)))[:2]


@given(st.sampled_from(SAMPLE.split()), st.sets(st.integers(0, 8)))
@reading_only
def test_an_idiom_is_found_with_any_of_its_characters_unknown(text, unknown):
    characters = text.replace("，", "")
    assert text in spelt("".join("?" if i in unknown else c for i, c in enumerate(characters)))


@given(
    st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=12)
    | st.text("画蛇hsuvüǎ\u0301 '4０²?*＊？%_\\[(İß", max_size=12)
)
@reading_only
def test_any_query_gets_a_page(client, query):
    assert client.get("/idioms/", {"q": query}).status_code == 200


@pytest.mark.parametrize("query", ["畫蛇添足？", "画蛇添足??", "画蛇添？"])
def test_a_final_question_mark_is_a_wildcard_only_where_that_finds_something(query):
    assert spelt(query) == ["画蛇添足"]
