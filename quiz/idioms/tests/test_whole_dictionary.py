import re

import pytest
from pypinyin.contrib.tone_convert import to_tone, to_tone3

from quiz.idioms.content import read_idiom_content
from quiz.idioms.content_files import ContentError
from quiz.idioms.corrections import read_corrections
from quiz.idioms.misprints import mend_misprints
from recommender.lexicon import raw_entries


@pytest.fixture(scope="module")
def packaged():
    return {entry["word"] for entry in raw_entries()}


def test_every_packaged_headword_leads_to_an_entry(records, packaged):
    mended = read_corrections().headwords
    assert len(packaged) == 30_895
    assert {mended.get(word, word) for word in packaged} <= records.keys()
    assert not mended.keys() & records.keys()


def test_every_correction_names_an_idiom_that_exists(records, packaged):
    fixes = read_corrections()
    assert fixes.headwords.keys() <= packaged
    named = {*fixes.pinyin, *fixes.definitions, *fixes.misspellings}
    assert named | set(fixes.misspellings.values()) <= records.keys()


def test_every_entry_has_one_well_formed_syllable_for_each_character(records):
    syllables = set()
    for text, record in records.items():
        own = record["pinyin"].replace("，", " ").split()
        assert len(own) == len(text.replace("，", "")), text
        syllables.update(own)
    assert {s for s in syllables if not s.isalpha() or to_tone(to_tone3(s)) != s} == set()


def test_no_entry_shows_stray_symbols_unpaired_quotes_or_markup(records):
    for text, record in records.items():
        for field in ("definition", "quotation", "example"):
            assert record[field] != "无" and not re.search("[◇∥≤§★～?]", record[field]), text
            assert record[field].count("“") == record[field].count("”"), text
        assert not re.search(r"CL:|\||\[[a-zA-Z]+\d", record["english"]), text


@pytest.mark.parametrize(
    ("idiom", "field", "expected"),
    [
        ("沧海横流", "pinyin", "cāng hǎi héng liú"),
        ("味同嚼蜡", "pinyin", "wèi tóng jiáo là"),
        ("深仇宿怨", "pinyin", "shēn chóu sù yuàn"),
        ("亲密无间", "pinyin", "qīn mì wú jiàn"),
        ("咸与维新", "traditional", "咸與維新"),
        ("一刀两断", "quotation", "宋·释普济《五灯会元》卷十二：“一刀两段"),
        ("上天入地", "example", "待贫道就在坛中，飞出元神，不论上天入地，好歹寻著娘娘。——清·洪昇"),
        ("席丰履厚", "definition", "席：坐具；"),
        ("黄梁美梦", "usage", "规范的写法是“黄粱美梦”"),
        ("无动于中", "usage", "规范的写法是“无动于衷”"),
        ("横征暴敛", "traditional", "橫徵暴斂"),
    ],
)
def test_known_faults_are_corrected(records, idiom, field, expected):
    assert records[idiom][field].startswith(expected)


def test_a_cross_reference_in_cedict_is_replaced_by_the_meaning(records):
    assert records["成双作对"]["english"] == records["成双成对"]["english"] != ""


def test_a_variant_is_never_a_taught_idiom_a_misspelling_or_a_link_in_a_chain():
    content, fixes = read_idiom_content(), read_corrections()
    barred = {*content.entries, *content.variants.values(), *fixes.misspellings, *fixes.headwords}
    assert content.variants.keys() & (barred | {"再接再励", "迫不急待"}) == set()


def test_a_misprint_that_is_not_there_is_named(settings, tmp_path):
    settings.CONTENT_DIR = tmp_path
    (tmp_path / "misprints.toml").write_text('"画蛇添足" = { "画龙" = "画蛇" }', encoding="utf-8")
    with pytest.raises(ContentError, match="画蛇添足: its entry does not say 画龙"):
        mend_misprints({"画蛇添足": {"definition": "画蛇时给蛇添上脚。"}}, {})


def test_a_recurring_misprint_is_mended_in_every_field_after_an_idioms_own(settings, tmp_path):
    settings.CONTENT_DIR = tmp_path
    (tmp_path / "misprints.toml").write_text('"气壮山河" = { "气慨象" = "气慨像" }', encoding="utf-8")
    entry = {"definition": "气慨象山河。", "quotation": "曹雪琴", "example": "气慨，好气慨！"}
    mend_misprints({"气壮山河": entry}, {"气慨": "气概", "曹雪琴": "曹雪芹"})
    assert entry == {"definition": "气概像山河。", "quotation": "曹雪芹", "example": "气概，好气概！"}


def test_a_recurring_misprint_that_no_entry_has_is_named(settings, tmp_path):
    settings.CONTENT_DIR = tmp_path
    entry = {"definition": "气慨豪迈。", "quotation": "", "example": ""}
    with pytest.raises(ContentError, match=r"no entry says 曹雪琴$"):
        mend_misprints({"气壮山河": entry}, {"气慨": "气概", "曹雪琴": "曹雪芹"})


def test_a_faulty_corrections_file_is_named(settings, tmp_path):
    settings.CONTENT_DIR = tmp_path
    (tmp_path / "corrections.toml").write_text('[pinyn]\n"画蛇添足" = "hua"', encoding="utf-8")
    with pytest.raises(ContentError, match=r"(?s)corrections\.toml.*pinyn"):
        read_corrections()
