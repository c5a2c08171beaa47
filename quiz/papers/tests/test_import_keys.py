import pytest

from quiz.papers.importing import read_as
from quiz.papers.typed import as_typed, read_typed

from .papers import (
    CLOZE,
    COHERENCE,
    DOUBLE,
    DOUBLE_TEXT,
    FILL,
    IDIOMS,
    JUDGE,
    OPTION_LINE,
    PAIR_LINES,
    SENTENCE_LINES,
    TEXT,
    answers,
    causes,
    contents,
    only,
    read,
)

QUESTIONS = [
    f"1．{TEXT}\n{OPTION_LINE}",
    f"2．{JUDGE}\n{SENTENCE_LINES}",
    f"3．{FILL}\n{DOUBLE_TEXT}\n{PAIR_LINES}",
]
PAPER = "\n".join(QUESTIONS)


@pytest.mark.parametrize(
    "key",
    [
        "\n【答案】B",
        "\n答案：B",
        "\n答案 B",
        "\n正确答案是：B\n你的答案：A",
        "\n[答案] Ｂ",
        "\n正确答案:b",
        "\n【答案】\nB",
        "  答案：B。",
        "\n参考答案：（B）",
        "\n答案：画龙点睛",
        "\n1．B",
        "\n答案\nB",
        "\n【名师解析】要看清语境。故正确答案为B。",
    ],
)
def test_a_key_may_follow_its_question(key):
    draft = only(read(QUESTIONS[0] + key))
    assert (draft.content, draft.answer, causes(draft)) == (CLOZE, 1, [])


@pytest.mark.parametrize("question", [f"1．{JUDGE.replace('  ', ' C ')}", f"（ C ）1．{JUDGE}"])
def test_a_key_may_stand_in_the_answer_brackets(question):
    draft = only(read(f"{question}\n{SENTENCE_LINES}"))
    assert (draft.content, draft.answer) == (COHERENCE, 2)


@pytest.mark.parametrize(
    "keys",
    [
        "参考答案\n1．A  2．D  3．B",
        "1-3 ADB",
        "答案：1～3：A D B",
        "答案\n1.A\n2.D\n3.B",
        "参考答案：1A 2D 3B",
        "参考答案\nADB",
        "《成语练习》参考答案\n题号\t1\t2\t3\n答案\tA\tD\tB",
        "参考答案及评分标准\n一、选择题（每题3分）\n1、A；2、D；3、B",
        "答案与解析\n1．【答案】A\n【解析】略\n2．【答案】D\n3．【答案】B",
        "参考答案\n1-2 AD\n3.B",
        "答案解析\n1.A【解析】略。2.D【解析】略。\n3.B",
        "参考答案\n1．答案：A\n2．答案 D\n3．解析：略。故选B。",
        "1.A,2.D,3.B",
        "闯关答案\n题序 1 2 3\n选项 A D B",
        "本周答案\nA D B",
        "参考答案\n1.画蛇添足（A） 2.D(A.不嫌麻烦 B.大体满意) 3.B",
    ],
)
def test_keys_may_come_in_a_list_at_the_end(keys):
    reading = read(f"{PAPER}\n{keys}")
    assert (contents(reading), answers(reading), reading.skipped) == (
        [CLOZE, COHERENCE, DOUBLE],
        [0, 3, 1],
        [],
    )


def test_explanations_in_an_appendix_go_to_their_questions():
    reading = read(
        f"{PAPER}\n参考答案\n1．A（“画蛇添足”比喻做了多余的事，符合语境。）\n"
        "2．D 【解析】下面逐项来看。\nA．不厌其烦：不嫌麻烦。\n"
        "B．差强人意：大体满意。\nC．门可罗雀：冷清。\n3．B\n【解析】学书法需要\n坚持。"
    )
    assert answers(reading) == [0, 3, 1]
    assert [draft.explanation for draft in reading.drafts] == [
        "“画蛇添足”比喻做了多余的事，符合语境。",
        "下面逐项来看。\nA．不厌其烦：不嫌麻烦。\nB．差强人意：大体满意。\nC．门可罗雀：冷清。",
        "学书法需要坚持。",
    ]


def test_an_edition_with_explanations_after_each_question():
    notes = (
        "\n【答案】{}\n【考点】成语\n【解析】\n【详解】本题考查正确使用成语的能力。\n"
        "A．使用正确。\nB．望文生义。\n【点睛】方法：\n1．看对象。\n2．看褒贬。\n"
    )
    reading = read(
        "".join(question + notes.format(key) for question, key in zip(QUESTIONS, "ADB", strict=True))
    )
    assert (contents(reading), answers(reading), reading.skipped) == (
        [CLOZE, COHERENCE, DOUBLE],
        [0, 3, 1],
        [],
    )
    assert (
        reading.drafts[0].explanation
        == "本题考查正确使用成语的能力。\nA．使用正确。\nB．望文生义。\n方法：\n1．看对象。\n2．看褒贬。"
    )


@pytest.mark.parametrize("separator", ["    ", "\n"])
def test_a_group_of_questions_may_share_one_answer_block(separator):
    keys = separator.join(["1. A", "2. D", "3. B"])
    reading = read(
        f"{PAPER}\n【答案】{keys}\n【解析】\n【1题详解】\n甲。\n【2题详解】\n乙。\n【3题详解】\n丙。\n4．{TEXT}\n{OPTION_LINE}"
    )
    assert [(d.answer, d.explanation) for d in reading.drafts] == [
        (0, "甲。"),
        (3, "乙。"),
        (1, "丙。"),
        (None, ""),
    ]


def test_a_paper_printed_again_with_its_keys_is_read_once():
    again = "".join(
        f"{question}\n【解答】解：略。\n故选：{key}。\n"
        for question, key in zip(QUESTIONS, "ADB", strict=True)
    )
    reading = read(f"期末试卷\n一、选择题\n{PAPER}\n期末试卷\n参考答案与试题解析\n一、选择题\n{again}")
    assert (contents(reading), answers(reading)) == ([CLOZE, COHERENCE, DOUBLE], [0, 3, 1])


def test_exercises_that_each_count_from_one_keep_their_own_keys():
    other = QUESTIONS[2].replace("3．", "1．")
    assert answers(read(f"{QUESTIONS[0]}\n参考答案\n1．A\n练习二\n{other}\n参考答案\n1．B")) == [0, 1]
    assert answers(read(f"一、甲\n{QUESTIONS[0]}\n二、乙\n{other}\n参考答案\n一、1．A\n二、1．B")) == [0, 1]


def test_a_key_that_could_belong_to_two_questions_goes_to_neither():
    reading = read(f"一、甲\n{QUESTIONS[0]}\n二、乙\n{QUESTIONS[2].replace('3．', '1．')}\n参考答案\n1．A")
    assert (answers(reading), len(reading.skipped)) == ([None, None], 1)


def test_a_run_of_keys_that_is_too_short_gives_no_keys():
    reading = read(f"{PAPER}\n1-3 AD")
    assert [(d.answer, causes(d)) for d in reading.drafts] == [(None, ["key_unreadable"])] * 3


@pytest.mark.parametrize("key", ["BD", "B、D", "B或D", "E", "2", "略"])
def test_a_key_that_names_no_one_option_is_not_guessed(key):
    draft = only(read(f"{QUESTIONS[0]}\n答案：{key}"))
    assert (draft.answer, causes(draft)) == (None, ["key_unreadable"])


def test_a_doubted_key_stays_in_doubt_until_it_is_changed_or_confirmed():
    reading = read(
        f"{QUESTIONS[0]}\n2．《静夜思》的作者是\nA．李白 B．杜甫 C．王维\n参考答案\n1．A 2．B 3．C"
    )
    draft, typed = only(reading), as_typed(only(reading))
    taken_in, reformed = (read_as(part, "plain", IDIOMS) for part in (reading.skipped[0], draft))
    edited = read_typed(typed | {"explanation": "多余。"}, IDIOMS, draft)
    assert [causes(each) for each in (taken_in, reformed, edited)] == [["key_list"]] * 3
    assert causes(read_typed(typed | {"key": "B"}, IDIOMS, draft)) == []


def test_two_different_keys_leave_none():
    draft = only(read(f"{QUESTIONS[0]}\n答案：A\n参考答案\n1．C"))
    assert (draft.answer, causes(draft)) == (None, ["key_conflict"])


def test_an_explanation_that_contradicts_the_key_raises_a_doubt():
    draft = only(read(f"{QUESTIONS[0]}\n答案：A\n解析：故选C。"))
    assert (draft.answer, causes(draft)) == (0, ["key_conflict"])


@pytest.mark.parametrize(
    "key",
    [
        "①持之以恒/循序渐进 ②一蹴而就",
        "示例：①持之以恒（循序渐进）；②一蹴而就（每处1分，意思对即可）",
        "持之以恒或循序渐进  一蹴而就",
        "A. 持之以恒/循序渐进  B. 一蹴而就",
        "A持之以恒/循序渐进  B一蹴而就",
        "(1)持之以恒、循序渐进\n(2)一蹴而就",
        "示例一：①持之以恒②一蹴而就\n示例二：①循序渐进②一蹴而就",
    ],
)
def test_a_written_key_lists_the_accepted_idioms_for_each_blank(key):
    draft = only(read(f"1．请在横线处填入恰当的成语。\n{DOUBLE_TEXT}\n【答案】{key}"))
    assert (draft.content, draft.answer) == ({"text": DOUBLE_TEXT}, [["持之以恒", "循序渐进"], ["一蹴而就"]])


def test_a_key_may_be_written_in_the_blank():
    draft = only(read(QUESTIONS[0].replace("____", "（ C ）")))
    assert (draft.content, draft.answer) == (CLOZE, 2)


WRITE_IN = "1．请在横线处填入恰当的成语。\n离比赛只剩三天，队员们____地训练。"
NEXT_WRITE_IN = "2．请在横线处填入恰当的成语。\n孩子们听得____。"


def keys_and_doubts(text):
    return [(draft.answer, causes(draft)) for draft in read(text).drafts]


@pytest.mark.parametrize(
    "remark",
    [
        "（易错：夜以继日）",
        "（×争分夺妙）",
        " 反义词：半途而废",
        "。注意不要与“夜以继日”混淆。",
        "——形容抓紧时间，毫不放松。",
        "：不放过一分一秒。",
        "\n【拓展】夜以继日",
        "\n成语积累：夜以继日",
    ],
)
def test_a_remark_on_a_written_key_is_its_explanation(remark):
    draft = only(read(f"{WRITE_IN}\n答案：争分夺秒{remark}"))
    assert (draft.answer, causes(draft)) == ([["争分夺秒"]], [])
    assert draft.explanation.endswith(remark[-5:])


@pytest.mark.parametrize(
    "key", ["争分夺秒（也可填“夜以继日”）", "答案不唯一，如：争分夺秒、夜以继日等，填其他词不得分。"]
)
def test_the_words_that_offer_another_answer_are_no_answers(key):
    assert keys_and_doubts(f"{WRITE_IN}\n答案：{key}") == [([["争分夺秒", "夜以继日"]], [])]


@pytest.mark.parametrize(
    "key",
    [
        "学生自答",
        "争分夺秒（抓紧时间）",
        "津津有味（改为：争分夺秒）",
        "争分夺秒\n持之以恒，水到渠成",
        "争分夺秒（而非“夜以继日”）",
    ],
)
def test_a_word_that_is_no_idiom_or_is_not_offered_as_an_answer_is_doubted(key):
    assert causes(only(read(f"{WRITE_IN}\n答案：{key}"))) == ["key_unusual"]


@pytest.mark.parametrize(
    "keys",
    [
        "1.争分夺秒：形容抓紧时间，毫不放松。 2.津津有味：形容很有兴趣。",
        "争分夺秒：形容抓紧时间。\n津津有味：形容很有兴趣。",
        "1-2 争分夺秒 津津有味",
        "1.争分夺秒 1分\n2.津津有味 1分，错字不得分",
        "题号\t分值\t答案\t考点\n1\t2\t争分夺秒\t成语运用\n2\t2\t津津有味\t成语运用",
    ],
)
def test_glosses_and_marks_in_a_list_are_no_keys(keys):
    found = keys_and_doubts(f"{WRITE_IN}\n{NEXT_WRITE_IN}\n参考答案\n{keys}")
    assert found == [([["争分夺秒"]], []), ([["津津有味"]], [])]


def test_a_list_may_word_its_keys():
    keys = "1.答案是A 2.正确答案为D。\n3.A、C、D都不合语境，所以选B。"
    assert keys_and_doubts(f"{PAPER}\n参考答案\n{keys}") == [(0, []), (3, []), (1, [])]


def test_a_verdict_may_have_its_reason_in_brackets():
    paper = "一、判断对错\n1．“画蛇添足”是褒义词。（  ）\n2．“门可罗雀”形容冷清。（  ）"
    assert keys_and_doubts(f"{paper}\n参考答案\n1.错（比喻多此一举，含贬义） 2.对") == [(1, []), (0, [])]


@pytest.mark.parametrize("key", ["足 画蛇添足", "足（画蛇添足）"])
def test_missing_characters_may_come_with_their_idiom(key):
    assert keys_and_doubts(f"一、补全成语\n1．画蛇添（  ）\n答案：{key}") == [([["足"]], [])]


@pytest.mark.parametrize(
    "key",
    [
        "B，经教研组讨论，本题答案更正为A。",
        "B\n解析：原答案有误，正确答案改为A。",
        "B（A也可以，两个答案均给分）",
        "B 画蛇添足：比喻做了多余的事，反而不好。",
    ],
)
def test_a_key_whose_note_says_otherwise_is_doubted(key):
    assert keys_and_doubts(f"{QUESTIONS[0]}\n答案：{key}") == [(1, ["key_conflict"])]


@pytest.mark.parametrize(
    "paper",
    [
        f"{PAPER}\n参考答案\n1.C 2.D 3.B 解析：略。",
        "\n".join(
            f"{question}\n答案：{key}\n解析：略。" for question, key in zip(QUESTIONS, "CDB", strict=True)
        ),
    ],
)
def test_a_correction_after_the_last_key_puts_the_earlier_ones_in_doubt(paper):
    assert causes(read(f"{paper}\n勘误：第1题改为A。").drafts[0]) == ["key_list"]


def two_sections(first, second, keys):
    return f"{first}\n{QUESTIONS[0]}\n{second}\n{QUESTIONS[2].replace('3．', '1．')}\n参考答案\n{keys}"


@pytest.mark.parametrize(
    ("first", "second", "keys"),
    [
        ("A卷", "B卷", "B卷：1.B\nA卷：1.A"),
        ("A卷", "B卷", "B卷 1.B A卷 1.A"),
        ("一、甲", "二、乙", "第二大题：1.B\n第一大题：1.A"),
        ("一、甲", "二、乙", "二、1.B，一、1.A"),
        ("一、甲", "二、乙", "二、1.B一、1.A"),
        ("一、基础过关（5分）", "二、能力提升", "能力提升：B\n基础过关：A"),
    ],
)
def test_a_list_may_name_the_sections_in_another_order(first, second, keys):
    assert keys_and_doubts(two_sections(first, second, keys)) == [(0, []), (1, [])]


def test_like_sections_are_doubted_where_the_list_has_its_own_names_for_them():
    reading = read(two_sections("一、甲", "二、乙", "背面\n1.B\n正面\n1.A"))
    assert list(map(causes, reading.drafts)) == [["key_list"]] * 2


def test_a_remark_on_an_option_is_not_its_choice():
    assert keys_and_doubts(f"{QUESTIONS[0]}\n答案：B不对，这里说的是多此一举。") == [(None, ["key_missing"])]


def test_one_key_after_two_questions_is_doubted_in_a_paper_with_lists():
    first = f"一、甲\n{WRITE_IN}\n{NEXT_WRITE_IN}\n答案：争分夺秒"
    assert causes(read(f"{first}\n二、乙\n{PAPER}\n答案：1.A 2.D 3.B").drafts[1]) == ["key_list"]


def test_circled_numbers_before_verdicts_are_no_keys():
    paper = "一、判断对错\n1．“画蛇添足”是褒义词。（  ）\n2．“门可罗雀”形容冷清。（  ）"
    assert keys_and_doubts(f"{paper}\n答案：①× ②√") == [(1, []), (0, [])]


def test_a_key_before_those_of_the_parts_is_the_questions_own():
    parts = "（1）形容抓紧时间的成语是____。\n（2）孩子们听得____。"
    paper = f"2．补全成语。\n画蛇添（ ）　雪中送（ ）\n{parts}\n答案：足 炭 （1）争分夺秒 （2）津津有味"
    assert answers(read(paper)) == [[["足"], ["炭"]], [["争分夺秒"]], [["津津有味"]]]


@pytest.mark.parametrize(
    "keys", ["上期参考答案\n1.C 2.D 3.B", "答案：1.C 2.D 3.B\n（抱歉，第1题打错了，是A）"]
)
def test_a_list_that_its_own_words_disown_is_doubted(keys):
    assert causes(read(f"{PAPER}\n{keys}").drafts[0]) == ["key_list"]
