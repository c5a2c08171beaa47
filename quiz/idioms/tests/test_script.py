import pytest

from quiz.idioms.script import own_spellings, to_simplified, to_traditional


@pytest.mark.parametrize(
    "traditional",
    [
        *("子丑寅卯", "油乾燈盡", "才占八斗", "不贊一詞", "哄堂大笑", "扣人心弦", "休戚相關"),
        *("見微知著", "不著邊際", "歪打正著", "著手成春", "口乾舌燥", "扭轉乾坤"),
        "他在樓道裡等了十幾分鐘，只會嘆氣。",
        "這部著作見微知著，他們表兄妹都看著呢。",
    ],
)
def test_a_text_converts_to_simplified_characters_and_back(traditional):
    simplified = to_simplified(traditional)
    assert simplified.encode("gb2312") and to_traditional(simplified) == traditional


@pytest.mark.parametrize(
    ("text", "simplified"),
    [
        ("見微知著", "见微知著"),
        ("不著邊際", "不着边际"),
        ("歪打正著", "歪打正着"),
        ("他說話不著邊際，卻自以為見微知著。", "他说话不着边际，却自以为见微知著。"),
        ("鲁迅 著", "鲁迅 著"),
        ("你为什么不學？", "你为什么不学？"),
    ],
)
def test_characters_of_both_scripts_are_read_by_their_context(text, simplified):
    assert to_simplified(text) == simplified


def test_every_own_spelling_holds_in_both_directions():
    spellings = own_spellings()
    assert {word: to_traditional(word) for word in spellings} == spellings
    assert [word for word, spelling in spellings.items() if to_simplified(spelling) != word] == []


def test_chinese_gets_taiwans_quotation_marks_and_english_keeps_its_own():
    assert to_traditional("他说：“‘著’读 zhù。”") == "他說：「『著』讀 zhù。」"
    assert to_traditional("One’s “马” is a horse.") == "One’s “馬” is a horse."
