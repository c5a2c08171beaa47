import pytest

from .papers import (
    CLOZE,
    COHERENCE,
    DOUBLE,
    DOUBLE_TEXT,
    FILL,
    JUDGE,
    NUMBERED_LINES,
    OPTION_LINE,
    OPTIONS,
    PAIR_LINES,
    PAIRS,
    SENTENCE_LINES,
    SENTENCES,
    TEXT,
    answers,
    causes,
    contents,
    only,
    read,
)

OTHER_QUESTION = (
    "下列各句中，没有语病的一句是（  ）\nA．他不厌其烦地讲。\nB．天很蓝。\nC．水很清。\nD．山很高。"
)


@pytest.mark.parametrize(
    "blank",
    [
        "__",
        "＿＿＿＿",
        "_" * 13,
        "（    ）",
        "()",
        "（　）",
        "        ",
        "　　",
        "___①___",
        "  ①  ",
        "（ ① ）",
        "▲",
        "（____）",
        "\t",
        "——————",
    ],
)
def test_a_blank_may_be_drawn_in_many_ways(blank):
    assert only(read(f"1．{FILL}\n{TEXT.replace('____', blank)}\n{OPTION_LINE}")).content == CLOZE


@pytest.mark.parametrize(
    "options",
    [
        "A.{}\nB.{}\nC.{}\nD.{}",
        "A、{}B、{}C、{}D、{}",
        "Ａ．{}　Ｂ．{}\nＣ．{}　Ｄ．{}",
        "(A){} (B){} (C){} (D){}",
        "A {}\tB {}\tC {}\tD {}",
        "A{} B{} C{} D{}",
        "a) {}\nb) {}\nc) {}\nd) {}",
        "A：{}\n\nB：{}\n\nC：{}\n\nD：{}",
        "A．{0}  C．{2}\nB．{1}  D．{3}",
        "A.\n{}\nB.\n{}\nC.\n{}\nD.\n{}",
        "A．{}  B．{}  C．{}  D．\n{}",
    ],
)
def test_options_may_be_labelled_and_laid_out_in_many_ways(options):
    assert only(read(f"1．{FILL}\n{TEXT}\n{options.format(*OPTIONS)}")).content == CLOZE


@pytest.mark.parametrize("separator", [" ", "　", "\t", "、", "，", "/", "——", "；", ""])
def test_the_words_of_an_option_may_be_divided_in_many_ways(separator):
    options = "\n".join(
        f"{letter}.{separator.join(pair)}" for letter, pair in zip("ABCD", PAIRS, strict=True)
    )
    assert only(read(f"1．{FILL}\n{DOUBLE_TEXT}\n{options}")).content == DOUBLE


@pytest.mark.parametrize(
    "opening",
    [
        "1.",
        "12、",
        "１．",
        "第3题 ",
        "【例2】",
        "例1 ",
        "（  ）4.",
        "7．（3分）",
        "8.（2016·全国卷Ⅰ）",
        "9.【单选题】",
        "5 ",
        "",
    ],
)
def test_a_question_may_be_numbered_and_tagged_in_many_ways(opening):
    assert only(read(f"{opening}{JUDGE}\n{SENTENCE_LINES}")).content == COHERENCE


@pytest.mark.parametrize(
    "stem",
    [
        "依次填入画横线部分最恰当的一项是：",
        "填入划横线部分最恰当的一项是（    ）。",
        "填入横线处最恰当的是",
        "在横线上填入的词语最恰当的是：",
        "",
    ],
)
@pytest.mark.parametrize("gap", ["\n", ""])
def test_a_civil_service_item_has_its_instruction_after_the_passage(stem, gap):
    assert only(read(f"21.{DOUBLE_TEXT}{gap}{stem}\n{PAIR_LINES}")).content == DOUBLE


@pytest.mark.parametrize(
    ("stem", "ask"),
    [
        ("下列句子中加点成语使用不恰当的一项是", "wrong"),
        ("下列句子中，画线词语运用有误的一项是(2分)(  )", "wrong"),
        ("下列各句中加点成语使用错误的是", "wrong"),
        ("下列各句中加点的熟语，使用不正确的一句是（3分）", "wrong"),
        ("下列成语使用没有错误的一项是", "correct"),
        ("选出下列句子中成语运用正确的一项。", "correct"),
        ("下列各句中，加横线的成语使用恰\n当的一句是（  ）", "correct"),
        ("下列文句「」內的成語，使用正確的選項是：", "correct"),
        ("下列文句中的成语，何者使用不当？", "wrong"),
    ],
)
def test_the_stem_says_whether_the_right_or_the_wrong_use_is_asked(stem, ask):
    draft = only(read(f"1．{stem}\n{SENTENCE_LINES}\n答案：A"))
    assert (draft.content, causes(draft)) == (COHERENCE | {"ask": ask}, [])


def test_sentences_without_an_instruction_raise_a_doubt():
    assert "ask_unclear" in causes(only(read(SENTENCE_LINES)))


@pytest.mark.parametrize("separator", ["\n", " ", ""])
def test_three_of_six_sentences(separator):
    stem = "下列各句中加点成语的使用，全都不正确的一项是（ ）"
    text = f"1．{stem}\n{NUMBERED_LINES}\nA．①②⑤\nB．②③④\nC．①④⑥\nD．③⑤⑥"
    assert only(read(text.replace("\n", separator))).content == {
        "sentences": SENTENCES,
        "ask": "wrong",
        "options": [[0, 1, 4], [1, 2, 3], [0, 3, 5], [2, 4, 5]],
    }


@pytest.mark.parametrize(
    "written",
    [
        "不．厌．其．烦．",
        "不．厌． 其．\n烦．",
        "不厌其烦．．．．",
        "【不厌其烦】",
        "（不厌其烦）",
        "「不厌其烦」",
        "__不厌其烦__",
        " 不厌其烦 ",
        "不．厌．其．烦",
        "不\u0323厌\u0323其\u0323烦\u0323",
    ],
)
def test_a_mark_says_which_of_two_idioms_is_tested(written):
    lines = SENTENCE_LINES.replace("不厌其烦", written).replace("七本县志", "县志，读得津津有味")
    draft = only(read(f"1．{JUDGE}\n{lines}\n答案：A"))
    assert draft.content["sentences"][0] == {
        "text": "为了核对一个年份，她不厌其烦地翻查了县志，读得津津有味。",
        "idiom": "不厌其烦",
    }
    assert causes(draft) == []


def test_two_unmarked_idioms_in_a_sentence_raise_a_doubt_that_names_both():
    draft = only(read(f"1．{JUDGE}\n{SENTENCE_LINES.replace('七本县志', '县志，读得津津有味')}\n答案：A"))
    assert causes(draft) == ["several_idioms"]
    assert "不厌其烦" in draft.doubts[0].message and "津津有味" in draft.doubts[0].message


def test_a_sentence_without_a_known_idiom_needs_an_edit():
    draft = only(read(f"1．{JUDGE}\n{SENTENCE_LINES.replace('门可罗雀', '没有座位')}\n答案：A"))
    assert [(d.cause, d.blocking) for d in draft.doubts] == [("no_idiom", True)]


def test_a_saying_keeps_its_comma():
    options = "A.十年树木，百年树人\nB.画蛇添足\nC.雪中送炭\nD.抛砖引玉"
    assert only(read(f"1.{TEXT}\n{options}")).content["options"][0] == "十年树木，百年树人"


def test_traditional_characters_and_kangxi_radicals_are_mended():
    text = "1．報告已經很完整，再加⼀段總結反⽽是____。\nA．畫蛇添⾜\nB．畫⻰點睛\nC．雪中送炭\nD．拋磚引⽟"
    assert only(read(text)).content == CLOZE


def test_simplified_text_is_not_converted_again():
    text = "乾隆年间的著名学者瞭望远方，觉得____。"
    assert only(read(f"1.{text}\n{OPTION_LINE}")).content["text"] == text


def test_letters_and_decimals_in_a_sentence_are_not_labels():
    text = "补充维生素A、B、C、D的药片去年在这座只有几十万人口的小城里一共卖出了\n2.5亿片，再做广告就是____。"
    assert only(read(f"1.{text}\n{OPTION_LINE}")).content["text"] == text.replace("\n", "")


def test_page_footers_and_a_blank_at_a_line_break_survive_a_pdf():
    text = f"1．{FILL}\n学书法要        ，想       \n第 2 页（共 8 页）\n是不可能的．\n{PAIR_LINES}"
    assert only(read(text)).content == DOUBLE


def test_a_whole_paper_gives_the_idiom_question_its_passage_and_lists_the_rest():
    reading = read(
        f"高二期末考试\n一、基础知识\n1．{OTHER_QUESTION}\n二、语言文字运用（20分）\n阅读下面的文字，完成2～3题。\n"
        f"{DOUBLE_TEXT}\n老师说，（      ）。\n"
        f"2．依次填入文中横线上的词语，全都恰当的一项是（3分）\n{PAIR_LINES}\n"
        "3．下列填入文中括号内的语句，衔接最恰当的一项是\nA．字要慢慢写\nB．慢慢写字\nC．写字要慢\nD．要慢写字\n"
        "4．补写出下列句子中的空缺部分。\n（1）____，不亦说乎。"
    )
    assert only(reading).content == DOUBLE | {"text": DOUBLE_TEXT + "\n老师说，（……）。"}
    assert reading.title == "高二期末考试"
    assert [skipped.where for skipped in reading.skipped] == ["Question 1", "Question 3", "Question 4"]


def test_a_passage_that_lost_a_blank_is_kept_with_a_doubt():
    draft = only(read(f"1．{FILL}\n学书法要____，（   ）。\n{PAIR_LINES}\n答案：B"))
    assert [(d.cause, d.blocking) for d in draft.doubts] == [("blank_count", True)]


def test_parts_of_a_question_share_its_passage():
    reading = read(
        f"7．（9分）阅读下面的文字，完成（1）～（2）题。\n{DOUBLE_TEXT}\n（1）{OTHER_QUESTION}\n（2）{FILL}\n{PAIR_LINES}\n"
        "【答案】（1）C\n（2）B\n【解析】（1）本题考查病句。\n（2）本题考查成语。"
    )
    draft = only(reading)
    assert (draft.where, draft.content, draft.answer, draft.explanation) == (
        "Question 7(2)",
        DOUBLE,
        1,
        "本题考查成语。",
    )


def test_idioms_to_write_in_take_only_the_blanks_that_the_stem_names():
    draft = only(
        read(
            "阅读下面的文字，完成下面小题。\n学书法要___A___，___①___，想___B___是不可能的。\n"
            "18．请在文中A、B处填入恰当的成语。（2分）\n19．请在文中①处补写恰当的语句。\n"
            "【答案】18．A：持之以恒 B：一蹴而就\n19．不能心急"
        )
    )
    assert draft.content == {"text": "学书法要____，（……），想____是不可能的。"}
    assert draft.answer == [["持之以恒"], ["一蹴而就"]]


def test_idioms_judged_within_one_passage_become_its_sentences():
    options = "A．不厌其烦  B．差强人意  C．门可罗雀  D．罄竹难书"
    passage = "".join(sentence["text"] for sentence in SENTENCES[:4])
    text = f"阅读下面的文字，完成1～2题。\n{passage}\n1．文段中加点的成语，使用正确的一项是（ ）\n{options}"
    assert only(read(text)).content == COHERENCE


def test_idioms_numbered_within_one_passage_become_its_sentences():
    passage = "".join(
        s["text"].replace(s["idiom"], n + s["idiom"]) for n, s in zip("①②③④", SENTENCES, strict=False)
    )
    text = f"1．下面语段中画线的成语，使用恰当的一项是\n{passage}\nA．①② B．①③ C．②④ D．③④"
    assert only(read(text)).content["sentences"] == SENTENCES[:4]


def test_an_exercise_takes_its_options_from_the_word_bank_above_it():
    reading = read(
        f"一、选择恰当的成语填空。\n{'  '.join(OPTIONS)}\n1．{TEXT}\n2．这笔钱真是（    ）。\n"
        "参考答案\n1．画蛇添足\n2．雪中送炭"
    )
    assert contents(reading) == [CLOZE, {"text": "这笔钱真是____。", "options": OPTIONS}]
    assert answers(reading) == [0, 2]


def test_aiken_format():
    options = "\n".join(f"{letter}. {option}" for letter, option in zip("ABCD", OPTIONS, strict=True))
    reading = read(
        f"{TEXT}\n{options}\nANSWER: A\n{JUDGE}\n{SENTENCE_LINES}\nANSWER: B\n\n{TEXT}\n{options}\nANSWER: C"
    )
    assert (contents(reading), answers(reading), reading.skipped) == (
        [CLOZE, COHERENCE, CLOZE],
        [0, 1, 2],
        [],
    )


def test_questions_need_neither_numbers_nor_keys():
    reading = read(f"{TEXT}\n{OPTION_LINE}\n{JUDGE}\n{SENTENCE_LINES}\n{DOUBLE_TEXT}\n{PAIR_LINES}")
    assert contents(reading) == [CLOZE, COHERENCE, DOUBLE]


@pytest.mark.parametrize(
    "question",
    [
        OTHER_QUESTION,
        f"这段文字意在说明：\n{SENTENCE_LINES}",
        f"下列各句中加点成语使用正确的两项是\n{SENTENCE_LINES}",
        "依次填入横线处的词语，最恰当的一项是\n他____了这个计划。\nA．制定 B．制订 C．指定 D．确定",
    ],
)
def test_other_kinds_of_question_are_listed_as_skipped(question):
    reading = read(f"3．{question}")
    assert (reading.drafts, [skipped.where for skipped in reading.skipped]) == ([], ["Question 3"])


def test_text_that_is_no_question_is_listed_as_skipped():
    assert [skipped.excerpt for skipped in read("今天不考试。").skipped] == ["今天不考试。"]


@pytest.mark.parametrize(
    "question",
    [
        f"1．（ 3分）依次填入下列各句横线处的 成语 ，最恰当的一 组是 （　　）\n{DOUBLE_TEXT}\n{PAIR_LINES}",
        f"1．结合语境，在横线上依次填入词语，最恰当的一项是（2分）\n{DOUBLE_TEXT}\n{PAIR_LINES}",
        f"1．{DOUBLE_TEXT}空格中应填入：\n{PAIR_LINES}",
        f"1．{DOUBLE_TEXT}（  ）\n{PAIR_LINES}",
        f"1\n{DOUBLE_TEXT}\n{PAIR_LINES.replace('C．', '2' + chr(10) + 'C．')}",
        f"1．选择题。\n（1）{DOUBLE_TEXT}\n{PAIR_LINES}",
        f"阅读下面的文字，完成各题。 {DOUBLE_TEXT} （1）{FILL} {PAIR_LINES}".replace("\n", " "),
        f"阅读下面的文字，完成各题。\n{DOUBLE_TEXT}\n【小题1】{FILL}\n{PAIR_LINES}",
        f"# 练习\n\n**1.** {DOUBLE_TEXT}\n\n- " + PAIR_LINES.replace("\n", "\n- "),
    ],
)
def test_the_instruction_and_the_layout_stay_out_of_the_text(question):
    assert only(read(question)).content == DOUBLE


def test_numbered_sentences_that_share_options_are_one_question():
    text = "（1）学书法要____。\n（2）想____是不可能的。"
    assert only(read(f"1．{FILL}\n{text}\n{PAIR_LINES}")).content == DOUBLE | {"text": text}


def test_sentences_under_a_heading_that_asks_for_idioms_are_a_question_each():
    reading = read("二、在括号里填上恰当的成语。\n（1）学书法要（    ）。\n（2）这笔钱真是（    ）。")
    assert contents(reading) == [{"text": "学书法要____。"}, {"text": "这笔钱真是____。"}]
