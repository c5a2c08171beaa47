"""Files that the real LibreOffice has written."""

from io import BytesIO

import docx
import pytest
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from quiz.papers.exporting import KeyedProblem, to_excel, to_word
from quiz.papers.exporting.examples import EXAMPLES, TITLE
from quiz.papers.importing import ImportRefused, read_file
from quiz.papers.reader_process import read_apart
from quiz.problems.forms import parse_shape

from .office import saved_again
from .papers import (
    DOUBLE,
    FILL,
    IDIOMS,
    JUDGE,
    PAIR_LINES,
    SENTENCE_LINES,
    answers,
    paragraph,
    run,
    saved,
    word_file,
)

BLANK_LINE = run("　" * 4, '<w:u w:val="single"/>')
ROUNDS = 9


def two_column_paper():
    blocks = []
    for number in range(1, 2 * ROUNDS, 2):
        blocks += [
            f"{number}．{FILL}",
            paragraph(f"第{number}课：学书法要", BLANK_LINE, "，想", BLANK_LINE, "是不可能的。"),
            f"{PAIR_LINES}\n{number + 1}．{JUDGE}",
            paragraph(
                "A．她", run("不厌其烦", '<w:u w:val="single"/>'), f"地查了{number}本县志，读得津津有味。"
            ),
            SENTENCE_LINES.split("\n", 1)[1],
        ]
    keys = " ".join(f"{number}．{'AB'[number % 2]}" for number in range(1, 2 * ROUNDS + 1))
    document = docx.Document(BytesIO(word_file(*blocks, f"参考答案\n{keys}")))
    section = document.sections[0]
    section._sectPr.find(qn("w:cols")).set(qn("w:num"), "2")
    section.header.paragraphs[0].text = "育才中学高一语文\t\t内部资料"
    section.footer.paragraphs[0]._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    return saved(document)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    word, excel = to_word(TITLE, EXAMPLES), to_excel(TITLE, EXAMPLES)
    jobs = {"set.docx": word, "set.doc": word, "set.xlsx": excel, "set.xls": excel}
    return saved_again(tmp_path_factory.mktemp("office"), jobs | {"columns.pdf": two_column_paper()})


def assert_is_the_set(reading):
    assert [KeyedProblem(parse_shape(d.content), d.answer, d.explanation) for d in reading.drafts] == EXAMPLES
    assert (reading.title, reading.skipped) == (TITLE, [])
    assert not any(draft.doubts for draft in reading.drafts)


@pytest.mark.parametrize("name", ["set.docx", "set.xlsx", "set.xls"])
def test_an_export_survives_being_opened_and_saved(files, name):
    assert_is_the_set(read_file(files[name], IDIOMS))


def test_an_uploaded_doc_file_is_converted(files):
    assert_is_the_set(read_apart(files["set.doc"], IDIOMS))


def test_without_libreoffice_an_old_format_is_refused_with_what_to_do(files, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ImportRefused, match=r"save it as \.docx or \.xlsx"):
        read_file(files["set.doc"], IDIOMS)


def test_a_pdf_in_two_columns_keeps_its_blanks_and_marks_and_loses_its_header(files):
    reading = read_file(files["columns.pdf"], IDIOMS)
    assert answers(reading) == [1, 0] * ROUNDS
    for number, cloze, judged in zip(
        range(1, 99, 2), reading.drafts[::2], reading.drafts[1::2], strict=False
    ):
        assert cloze.content == DOUBLE | {"text": f"第{number}课：{DOUBLE['text']}"}
        assert judged.content["sentences"][0]["idiom"] == "不厌其烦"
        assert judged.content["sentences"][3]["text"] == "他把教室打扫得很干净，真是罄竹难书。"
        assert cloze.doubts == judged.doubts == []
    assert [part.excerpt for part in reading.skipped] == ["育才中学高一语文 内部资料"]
