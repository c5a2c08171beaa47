import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quiz.idioms.cedict import tidy_senses
from quiz.idioms.readings import settle_pinyin
from quiz.idioms.repair import mend_definition, mend_example, mend_quotation


def damaged(text):
    """What happened to the packaged dictionary."""
    return text.encode("gbk").replace("：".encode("gbk"), b"").replace("“".encode("gbk"), b"").decode("gbk")


@pytest.mark.parametrize(
    ("idiom", "text"),
    [
        ("深恶痛绝", "恶：厌恶；痛：痛恨。指厌恶到了极点。"),
        ("爱不释手", "释：放下。喜欢得不肯放下。"),
        ("意懒心灰", "心、意：心思；灰、懒：消沉。意志消沉。"),
        ("旦夕之间", "旦：早晨。夕：晚上。形容时间很短。"),
        ("敖不可长", "敖：通“傲”，傲慢。傲气不可滋长。"),
        ("大手大脚", "原指手脚大。后形容花钱随便。"),
        ("沐猴而冠", "冠：戴帽子。猴子戴帽。很不像样。"),
        ("盖棺定论", "死后才有结论。同“盖棺论定”。"),
        ("耳濡目染", "受到影响。亦作“目染耳濡”、“耳染目濡”。"),
        ("心乱如麻", "心里乱得像麻。形容心烦。"),
        ("生死与共", "同生共死。形容情谊深。"),
    ],
)
def test_a_damaged_definition_is_restored_and_a_paraphrase_left_alone(idiom, text):
    assert mend_definition(damaged(text), idiom) == text


def test_a_closing_quote_whose_start_is_unknown_is_dropped():
    assert mend_definition("连普通的丁”字也不认得。", "目不识丁") == "连普通的丁字也不认得。"


@pytest.mark.parametrize(
    "text",
    [
        "《论语·为政》：“温故而知新。”汉·班固《东都赋》：“温故知新已难。”",
        "明·吴承恩《西游记》第二十八回：“一齐拥上。”",
        "唐·杜甫《春望》诗：“国破山河在。”",
        "《礼记·曲礼上》：“诗书不讳。”",
        "《三国志·吕蒙传》注引《江表传》：“士别三日。”",
        "宋·司马光《资治通鉴》卷第六十二：“王曰：‘善。’何故？”",
        "参见“半途而废”。",
    ],
)
def test_a_quotation_is_set_off_from_its_citation(text):
    assert mend_quotation(damaged(text), "温故知新") == text


def test_an_example_holds_the_idiom_and_names_its_source():
    assert mend_example("所谓～”是也。★某书", "画蛇添足") == "所谓“画蛇添足”是也。——某书"


def test_the_word_for_none_is_not_shown_as_text():
    assert mend_quotation("无", "画蛇添足") == mend_example("无", "画蛇添足") == ""


@given(st.text("深恶痛绝同通见诗第一回《》。；，、‘’”", max_size=30))
@settings(max_examples=400)
def test_mending_keeps_every_character_and_pairs_every_quote(text):
    for mend in (mend_definition, mend_quotation, mend_example):
        mended = mend(text, "深恶痛绝")
        assert re.findall(r"\w", mended) == re.findall(r"\w", text)
        assert re.fullmatch("(“”)*", re.sub("[^“”]", "", mended))


@pytest.mark.parametrize(
    ("idiom", "packaged", "cedict", "expected"),
    [
        ("老调重弹", "lǎo diào zhòng dàn", "lao3 diao4 chong2 tan2", "lǎo diào chóng tán"),
        ("正人君子", "zhèng rén jūn zǐ", "zheng4 ren2 jun1 zi5", "zhèng rén jūn zǐ"),
        ("岸谷之变", "àn gǔ zhī bìan", "", "àn gǔ zhī biàn"),
        ("浮光跃金", "fu guang yue jin", "", "fú guāng yuè jīn"),
        ("以子之矛，攻子之盾", "yǐ zǐ zhī máo，gōng zǐ zhī", "", "yǐ zǐ zhī máo，gōng zǐ zhī dùn"),
        ("一动不动", "yí dòng bú dòng", "", "yī dòng bù dòng"),
    ],
)
def test_pinyin_is_settled_between_the_sources(idiom, packaged, cedict, expected):
    assert settle_pinyin(idiom, packaged, cedict.split()) == expected


def test_english_loses_the_markup_of_cedict():
    senses = ["to warn sb (idiom)", " from 易經|易经[Yi4 jing1]", "CL:個|个[ge4]", "Taiwan pr. [yi4]"]
    assert tidy_senses(senses) == ["to warn someone", "from 易经"]
