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
