import csv
import io
import json
import zipfile

import pytest
from django.utils import translation
from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from quiz.idioms.script import to_traditional
from quiz.papers.importing import ImportRefused, limits, read_file
from quiz.papers.importing.encodings import decoded
from quiz.papers.reader_process import read_apart

from .papers import (
    CLOZE,
    COHERENCE,
    DOUBLE,
    DOUBLE_TEXT,
    FILL,
    IDIOMS,
    JUDGE,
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
    excel_file,
    only,
    paragraph,
    read,
    run,
    saved,
    table,
    word_file,
)

UNDERLINE = '<w:u w:val="single"/>'
HEADER = ["题干", "A", "B", "C", "D", "答案", "解析"]
ROWS = [
    [TEXT, *OPTIONS, "A", "多余。"],
    [JUDGE, *(sentence["text"] for sentence in SENTENCES[:4]), "D", ""],
    [DOUBLE_TEXT, *map(" ".join, PAIRS), "B", ""],
]
LATER_SENTENCES = SENTENCE_LINES.split("\n", 1)[1]


def open_file(data):
    return read_file(data, IDIOMS)


def as_csv(rows, delimiter=","):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    return file.getvalue()


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(name, content)
    return file.getvalue()


def assert_has_the_rows(reading):
    assert (contents(reading), answers(reading), reading.skipped) == (
        [CLOZE, COHERENCE, DOUBLE],
        [0, 3, 1],
        [],
    )
    assert reading.drafts[0].explanation == "多余。"


@pytest.mark.parametrize(
    "marked",
    [
        run("不厌其烦", '<w:em w:val="dot"/>'),
        run("不厌", UNDERLINE) + run("其烦", UNDERLINE),
        run("  不厌其烦  ", UNDERLINE),
        run("不厌其烦", "<w:b/>"),
        run("不厌其烦", '<w:rStyle w:val="Strong"/>'),
        "".join(f"<w:r><w:instrText>eq \\o({c},\\s\\do4(·))</w:instrText></w:r>" for c in "不厌其烦"),
    ],
)
def test_word_formatting_says_which_idiom_is_tested(marked):
    sentence = paragraph(
        "A．她", marked, "地查县志，读得", run("津津有味", '<w:em w:val="none"/><w:b w:val="0"/>'), "。"
    )
    draft = only(open_file(word_file(f"1．{JUDGE}", sentence, LATER_SENTENCES, "答案：A")))
    assert draft.content["sentences"][0] == {
        "text": "她不厌其烦地查县志，读得津津有味。",
        "idiom": "不厌其烦",
    }
    assert causes(draft) == []


def test_underlined_spaces_are_blanks_and_an_underlined_sentence_is_not():
    text = paragraph(
        "学书法要",
        run("\xa0" * 6, UNDERLINE),
        "，想",
        run("  ②  ", UNDERLINE),
        run("是不可能 的。", UNDERLINE),
    )
    assert only(open_file(word_file(f"1．{FILL}", text, PAIR_LINES))).content == DOUBLE


def test_automatic_numbering_is_counted_out():
    numbering = (
        '<w:abstractNum w:abstractNumId="90">'
        '<w:lvl w:ilvl="0"><w:start w:val="5"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>'
        '<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="upperLetter"/>'
        '<w:lvlText w:val="%2."/></w:lvl>'
        '</w:abstractNum><w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>'
    )
    level = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="90"/></w:numPr>'.format
    question = paragraph(TEXT, properties=level(0)) + "".join(
        paragraph(o, properties=level(1)) for o in OPTIONS
    )
    reading = open_file(word_file(question, question, "参考答案\n5.A 6.C", numbering=numbering))
    assert (contents(reading), answers(reading)) == ([CLOZE, CLOZE], [0, 2])


def test_options_and_keys_may_stand_in_tables():
    options = table(["", "①", "②"], *([letter, *pair] for letter, pair in zip("ABCD", PAIRS, strict=True)))
    grid = table([f"A．{OPTIONS[0]}", f"B．{OPTIONS[1]}"], [f"C．{OPTIONS[2]}", f"D．{OPTIONS[3]}"])
    keys = table(["题号", "1", "2", "3"], ["答案", "B", "A", ""])
    reading = open_file(word_file(f"1．{FILL}\n{DOUBLE_TEXT}", options, f"2．{TEXT}", grid, "参考答案", keys))
    assert (contents(reading), answers(reading)) == ([DOUBLE, CLOZE], [1, 0])


def test_tracked_changes_are_read_as_accepted_and_hidden_text_is_left_out():
    changes = f"<w:del><w:r><w:delText>不</w:delText></w:r></w:del><w:ins>{run('很')}</w:ins>"
    text = paragraph("1．报告已经", changes, run("某网站", "<w:vanish/>"), "完整，再加一段总结反而是____。")
    assert only(open_file(word_file(text, OPTION_LINE))).content == CLOZE


def test_a_picture_inside_a_sentence_raises_a_doubt():
    picture = '<w:r><w:drawing><wp:inline><wp:extent cx="165100" cy="190500"/></wp:inline></w:drawing></w:r>'
    draft = only(open_file(word_file(paragraph("1．", TEXT[:2], picture, TEXT[2:]), OPTION_LINE, "答案：A")))
    assert (draft.content, causes(draft)) == (CLOZE, ["picture"])


def test_a_word_table_may_hold_one_question_a_row():
    assert_has_the_rows(open_file(word_file(table(HEADER, *ROWS))))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_csv_reads_the_same_however_it_was_saved(encoding, delimiter):
    assert_has_the_rows(open_file(as_csv([HEADER, *ROWS], delimiter).encode(encoding)))


@pytest.mark.parametrize(
    "header",
    [HEADER, ["题目（必填）", "选项A", "选项B", "选项C", "选项D", "正确答案*", "答案解析"],
     ["Question", "Option 1", "Option 2", "Option 3", "Option 4", "Answer", "Explanation"]],
)  # fmt: skip
def test_a_sheet_may_have_a_title_empty_rows_and_other_columns(header):
    rows = [
        ["成语题库"],
        [],
        ["序号", *header, "难度"],
        *([n, *row, 0.5] for n, row in enumerate(ROWS, 1)),
        [],
    ]
    reading = open_file(excel_file(rows))
    assert_has_the_rows(reading)
    assert reading.title == "成语题库"


def test_rows_need_no_header():
    assert_has_the_rows(open_file(excel_file(ROWS)))
    assert_has_the_rows(read(as_csv(ROWS, "\t")))


def test_every_sheet_is_read_even_a_paper_pasted_into_one_column():
    reading = open_file(excel_file([HEADER, ROWS[1]], [[f"1．{TEXT}"], [OPTION_LINE], ["答案：A"]]))
    assert (contents(reading), answers(reading)) == ([COHERENCE, CLOZE], [3, 0])


@pytest.mark.parametrize("options", [OPTION_LINE, "|".join(OPTIONS), "\n".join(OPTIONS), "、".join(OPTIONS)])
def test_options_may_share_one_cell(options):
    assert only(open_file(excel_file([["题目", "选项", "答案"], [TEXT, options, "A"]]))).content == CLOZE


def test_an_empty_option_cell_does_not_shift_the_key():
    draft = only(open_file(excel_file([HEADER, [TEXT, OPTIONS[0], None, *OPTIONS[2:], "C"]])))
    assert any(doubt.blocking for doubt in draft.doubts)
    assert draft.content["options"][draft.answer] == "雪中送炭"


def test_underline_inside_a_cell_marks_the_tested_idiom():
    sentence = CellRichText("她", TextBlock(InlineFont(u="single"), "不厌其烦"), "地查县志，读得津津有味。")
    draft = only(open_file(excel_file([HEADER, [JUDGE, sentence, *ROWS[1][2:]]])))
    assert (draft.content["sentences"][0]["idiom"], causes(draft)) == ("不厌其烦", [])


def test_json_lines_keep_the_good_lines_and_name_the_bad_ones():
    lines = [
        json.dumps(CLOZE | {"answer": 2}),
        '{"text": ',
        "",
        '{"text": "没有空"}',
        json.dumps(COHERENCE | {"answer": 9}),
    ]
    reading = read("\r\n".join(lines))
    assert (contents(reading), answers(reading)) == ([CLOZE, COHERENCE], [2, None])
    assert [skipped.where for skipped in reading.skipped] == ["Line 2", "Line 4"]
    assert causes(reading.drafts[1]) == ["key_unreadable"]


def test_an_indented_json_array_is_read_too():
    assert contents(read(json.dumps([CLOZE, DOUBLE], indent=2))) == [CLOZE, DOUBLE]


def test_a_hidden_sheet_is_listed_and_not_read():
    workbook = load_workbook(io.BytesIO(excel_file([HEADER, ROWS[0]], [HEADER, ROWS[1]])))
    workbook.worksheets[-1].sheet_state = "hidden"
    reading = open_file(saved(workbook))
    assert (contents(reading), [part.where for part in reading.skipped]) == ([CLOZE], ["Sheet2"])


@pytest.mark.parametrize(
    "text", [TEXT, f"1．{FILL}\n{DOUBLE_TEXT}\n{PAIR_LINES}", f"{JUDGE}\n{SENTENCE_LINES}"]
)
def test_big5_is_told_from_gb18030(text):
    for written, encoding in (
        (text, "gb18030"),
        (to_traditional(text), "gb18030"),
        (to_traditional(text), "cp950"),
    ):
        assert decoded(written.encode(encoding)) == written


LETTERED = dict(zip("ABCD", OPTIONS, strict=True))


@pytest.mark.parametrize(
    "entry",
    [
        {"stem": TEXT, "options": OPTION_LINE.split(), "answer": "B", "analysis": "点明。"},
        {"id": 7, "question": TEXT, "choices": LETTERED, "correct_answer": "b", "explanation": "点明。"},
        {"题干": TEXT, **LETTERED, "答案": "画龙点睛", "解析": "点明。"},
        {"title": f"<p>{TEXT}</p>", "options": OPTION_LINE, "answer": ["B"], "explain": "<p>点明。</p>"},
        {"content": TEXT, **{f"option{k}": v for k, v in LETTERED.items()}, "key": "B", "solution": "点明。"},
        {"text": TEXT, "answers": [{"text": o, "correct": o == OPTIONS[1]} for o in OPTIONS],
         "feedback": "点明。"},
        {"title": TEXT, "options": [{"key": k, "value": LETTERED[k]} for k in "BDAC"], "answer": "B",
         "analysis": "点明。"},
        {"stem": TEXT, "options": [f"{k}. {LETTERED[k]}" for k in "BDAC"], "answer": "B", "解析": "点明。"},
        {"stem": TEXT, "options": [{"label": v, "value": k} for k, v in LETTERED.items()], "answer": ["B"],
         "解析": "点明。"},
        {"stem": TEXT, "options": [{"id": n, "text": o} for n, o in zip((7, 3, 1, 2), OPTIONS, strict=True)],
         "answer": 3, "解析": "点明。"},
        {"stem": TEXT, "options": dict(zip("1234", OPTIONS, strict=True)), "answer": "2", "解析": "点明。"},
    ],
)  # fmt: skip
def test_json_from_another_site_is_read_by_its_usual_field_names(entry):
    for data in ([entry], entry, {"title": "题库", "data": {"questions": [entry]}}):
        draft = only(read(json.dumps(data, indent=1)))
        assert (draft.content, draft.answer, draft.explanation, causes(draft)) == (CLOZE, 1, "点明。", [])


def test_wrong_answers_that_are_listed_apart_join_the_right_one_as_options():
    data = {"question": TEXT, "correct_answer": OPTIONS[0], "incorrect_answers": OPTIONS[1:]}
    draft = only(read(json.dumps([data])))
    assert (draft.content["options"], draft.answer) == (sorted(OPTIONS), sorted(OPTIONS).index(OPTIONS[0]))


@pytest.mark.parametrize(
    ("numbers", "keys", "doubts"),
    [([0, 2], [0, 2], []), ([4, 2], [3, 1], []), ([1, 2], [1, 2], ["key_inferred"])],
)
def test_a_numeric_key_is_doubted_unless_the_file_shows_where_it_counts_from(numbers, keys, doubts):
    reading = read(json.dumps([{"question": TEXT, "options": OPTIONS, "answer": n} for n in numbers]))
    assert (contents(reading), answers(reading), causes(reading.drafts[1])) == ([CLOZE] * 2, keys, doubts)


def test_gift_gives_its_choices_verdicts_and_short_answers_and_lists_the_rest():
    braces = "{\n~画蛇添足#不对\n=画龙点睛\n~雪中送炭\n~%0%抛砖引玉\n####点明\\=要旨。\n}"
    reading = read(
        f"// 第一单元\n$CATEGORY: 成语\n\n::Q1::{TEXT.replace('____', braces)}\n\n"
        f"::Q2::[html]<p>{TEXT}</p>{braces}\n"
        f"::Q3::{TEXT.replace('____', '{=画蛇添足 =抛砖引玉}')}\n\n"
        "“画蛇添足”是褒义词。{F}\n\n有几个字？{#4}"
    )
    verdict = {"question": "“画蛇添足”是褒义词。", "options": ["正确", "错误"]}
    assert contents(reading) == [CLOZE, CLOZE, {"text": TEXT}, verdict]
    assert answers(reading) == [1, 1, [["画蛇添足", "抛砖引玉"]], 1]
    assert (reading.drafts[0].explanation, len(reading.skipped)) == ("点明=要旨。", 1)


def test_an_upload_is_read_in_another_process_in_the_teachers_language():
    with translation.override("zh-hans"):
        assert read_apart(as_csv([HEADER, *ROWS]), IDIOMS) == read(as_csv([HEADER, *ROWS]))
        with pytest.raises(ImportRefused, match="文字"):
            read_apart(b" ", IDIOMS)


def test_a_reading_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr("quiz.papers.reader_process.MAX_SECONDS", 0.01)
    with pytest.raises(ImportRefused, match="took too long"):
        read_apart(TEXT, IDIOMS)


OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
REFUSED = {
    "paste it here": lambda: b"%PDF-1.7\n",
    "save it as .docx or .xlsx": lambda: OLD_OFFICE + bytes(500),
    "password": lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"),
    "damaged": lambda: word_file(TEXT)[:2000],
    "damaged or unusual": lambda: zipped("word/document.xml", "<"),
    "not a Word or Excel file": lambda: zipped("paper.txt", TEXT),
    "not Word, Excel or text": lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "Name that column 题干": lambda: excel_file([["内容", *HEADER[1:]], *ROWS]),
    "web page": lambda: b"<html><body>",
    "no text to read": lambda: b"",
    "holds no text": word_file,
    "larger than 10 MB": lambda: bytes(limits.MAX_FILE_BYTES + 1),
    "more than 100 MB": lambda: zipped("word/document.xml", bytes(limits.MAX_UNZIPPED_BYTES + 1)),
    "empty paragraphs or rows": lambda: zipped("xl/worksheets/sheet1.xml", "<row/>" * 101_000),
    "more than 2000 questions": lambda: (json.dumps(CLOZE) + "\n").encode() * 2001,
    "2000 questions": lambda: as_csv([HEADER] + [ROWS[0]] * 2100).encode(),
    "60000 lines": lambda: b"a\n" * 70_000,
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_what_to_do(message):
    with pytest.raises(ImportRefused, match=message):
        open_file(REFUSED[message]())


@pytest.mark.parametrize(
    "rows",
    [
        [["题目", "选项", None, None, None, "答案"], [None, *"ABCD"], [TEXT, *OPTIONS, "B"]],
        [["题目", "选项", None, None, None, "答案"], [TEXT, *OPTIONS, "B"]],
        [["題目", *(f"選項({letter})" for letter in "ABCD"), "解答"], [TEXT, *OPTIONS, "B"]],
        [["Question", *(f"Answer {n}" for n in "1234"), "Correct"], [TEXT, *OPTIONS, "B"]],
        [["题目", "选项", None, "答案"], [TEXT, "|".join(OPTIONS), "易错", "B"]],
        [["题目", "选项", "答案"], [TEXT, OPTIONS[0], "B"], *([None, option] for option in OPTIONS[1:])],
        [["题目", *"ABCD", "答案"], [f"<p>{TEXT}</p>", *(f"<b>{option}</b>" for option in OPTIONS), "B"]],
    ],
)
def test_headers_and_questions_may_be_laid_out_in_other_ways(rows):
    reading = read_file(excel_file(rows), IDIOMS)
    assert (contents(reading), answers(reading), reading.skipped) == ([CLOZE], [1], [])


def test_a_merged_passage_is_shared_and_a_merged_key_is_not():
    question = ["文中“画蛇添足”的意思是", "多此一举", "画技高超"]
    rows = [
        ["材料", "题目", "A", "B", "答案"],
        ["他又画蛇添足了。", *question, "A"],
        *[[None, *question]] * 2,
    ]
    workbook = load_workbook(io.BytesIO(excel_file(rows)))
    workbook.worksheets[1].merge_cells("A2:A3")
    workbook.worksheets[1].merge_cells("E2:E3")
    reading = read_file(saved(workbook), IDIOMS)
    assert [content.get("passage") for content in contents(reading)] == [*["他又画蛇添足了。"] * 2, None]
    assert answers(reading) == [0, None, None]


@pytest.mark.parametrize(("numbers", "keys"), [((1, 2), [1, 2]), ((2, 3), [None, None])])
def test_a_sheet_of_keys_is_used_only_if_its_numbers_agree(numbers, keys):
    questions = [["题号", "题目", *"ABCD"], [1, TEXT, *OPTIONS], [2, f"这份{TEXT}", *OPTIONS]]
    listed = [["题号", "答案"], *zip(numbers, "BC", strict=True)]
    assert answers(read_file(excel_file(questions, listed), IDIOMS)) == keys


def each_option(pattern):
    return "".join(map(pattern.format, "ABCD", OPTIONS))


@pytest.mark.parametrize(
    "body",
    [
        f"<p>1．{TEXT.replace('____', '<input>')}<p>{OPTION_LINE}<p>答案：B",
        "<p>1．"
        + TEXT.replace("____", '<i style="width:4em;border-bottom:1px solid"></i>')
        + f"<b hidden>广告</b><p>{OPTION_LINE}<p>答案：B",
        f"<h4>1．{TEXT}</h4>"
        + each_option("<span>{}</span>\n<span>{}</span>\n")
        + "<footer>答案：B</footer>",
        f"<p>1．{TEXT}</p>" + each_option("<input type=radio>{}.{}") + "<details>答案：B</details>",
        "<table><tr><th rowspan=2>题目<th colspan=4>选项<th rowspan=2>答案<tr>"
        + each_option("<th>{}")
        + f"<tr><td>{TEXT}"
        + each_option("<td>{1}")
        + "<td>B</table>",
    ],
)
def test_a_web_page_reads_as_a_browser_shows_it(body):
    reading = read(f"<html><body>{body}</body></html>")
    assert (contents(reading), answers(reading)) == ([CLOZE], [1])


ENTRY = {"question": TEXT, "options": OPTIONS, "answer": "B"}


@pytest.mark.parametrize(
    "data",
    [
        {"单选": [ENTRY], "其他": [ENTRY]},
        {"title": "卷", "sections": [{"name": "一", "questions": [ENTRY]}] * 2},
        [ENTRY | {"options": json.dumps(OPTIONS)}, ENTRY | {"question": TEXT.replace("。", "&#12290;")}],
        [
            {
                "question": TEXT,
                "answerOptions": [{"answerText": o, "isCorrect": o == OPTIONS[1]} for o in OPTIONS],
            }
        ]
        * 2,
    ],
)
def test_every_question_in_json_is_found(data):
    reading = read(json.dumps(data, indent=1).replace("\n", "\r"))
    assert (contents(reading), answers(reading)) == ([CLOZE] * 2, [1, 1])


def test_questions_in_json_keep_the_passage_of_their_group():
    question = {"question": "文中“画蛇添足”的意思是", "options": ["多此一举", "画技高超"], "answer": "A"}
    draft = only(read(json.dumps([{"material": "他又画蛇添足了。", "questions": [question]}])))
    assert draft.content["passage"] == "他又画蛇添足了。"


@pytest.mark.parametrize(
    "text", ["“画蛇添足”是贬义成语。{TRUE#错#对}", "再加一段就是{=画蛇添足#蛇->足 ~雪中送炭}。"]
)
def test_feedback_does_not_hide_the_kind_of_a_gift_question(text):
    assert only(read(text)).answer == 0


def test_columns_of_wrong_answers_are_options_beside_the_right_one():
    header = ["题目", "正确答案", "错误答案1", "错误答案2", "错误答案3"]
    draft = only(read(as_csv([header, [TEXT, *OPTIONS]])))
    assert sorted(draft.content["options"]) == sorted(OPTIONS)
    assert draft.content["options"][draft.answer] == OPTIONS[0] and not draft.reading_doubts
