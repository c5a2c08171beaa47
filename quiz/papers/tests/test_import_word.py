"""What Word stores in other ways than as plain runs of text."""

import base64
import io
import zipfile

import pytest

from quiz.papers.exporting import to_word
from quiz.papers.importing import ImportRefused, read_file
from quiz.papers.importing.named_form import read_as
from quiz.papers.importing.word import read_word

from .papers import (
    CLOZE,
    IDIOMS,
    OPTION_LINE,
    OPTIONS,
    TEXT,
    answers,
    contents,
    only,
    paragraph,
    run,
    table,
    word_file,
)

LEVEL = '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>'
NUMBERING = (
    f'<w:abstractNum w:abstractNumId="90"><w:styleLink w:val="Exam"/>{LEVEL}</w:abstractNum>'
    '<w:abstractNum w:abstractNumId="91"><w:numStyleLink w:val="Exam"/></w:abstractNum>'
    '<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>'
    '<w:num w:numId="91"><w:abstractNumId w:val="91"/></w:num>'
)
LISTED = '<w:numPr><w:numId w:val="90"/></w:numPr>'
DELETED = "<w:del><w:r><w:delText>旧题</w:delText></w:r></w:del>"


def texts(*blocks):
    return [line.text for line in read_word(word_file(*blocks, numbering=NUMBERING))[0]]


def field(*codes, result=""):
    edge = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = "".join(f'<w:r><w:instrText xml:space="preserve">{code}</w:instrText></w:r>' for code in codes)
    return edge("begin") + code + (edge("separate") + run(result) if result else "") + edge("end")


@pytest.mark.parametrize(
    ("xml", "shown"),
    [
        (field(r'EQ \* jc2 \* "Font:宋体" \* hps10 \o\ad(\s\up 9(cù),蹴)'), "蹴"),
        (field(r"EQ \* jc0 \o(\s\up 9(", "cù", "),", "蹴", ")") + field(r"eq \o\ac(○,12)"), "蹴⑫"),
        (field(r"eq \o\ac(○,1)", result="①"), "①"),
        (field(r"eq \o\ac(\s\up2(甲),○)"), "甲"),
        (field(r" = 2 \* GB3 ", result="②") + field(r"= 3 \* GB3"), "②③"),
        (field('HYPERLINK "x"', result="链接"), "链接"),
        (field(r'SYMBOL 130 \f "Wingdings"'), "②"),
        (r'<w:fldSimple w:instr="eq \o\ac(○,4)"/>', "④"),
        (f'<w:fldSimple w:instr="SEQ 题">{run("7")}</w:fldSimple>', "7"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F081"/><w:sym w:font="Symbol" w:char="F05F"/></w:r>', "①_"),
        ('<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>', "\ufffc"),
        (f"<w:r><w:ruby><w:rt>{run('cù')}</w:rt><w:rubyBase>{run('蹴')}</w:rubyBase></w:ruby></w:r>", "蹴"),
    ],
)
def test_fields_and_symbols_read_as_word_shows_them(xml, shown):
    assert texts(paragraph("前", xml, "后")) == [f"前{shown}后"]


@pytest.mark.parametrize(
    "unseen",
    [
        paragraph(DELETED, properties=f"{LISTED}<w:rPr><w:del/></w:rPr>"),
        paragraph(
            f"<w:moveFrom>{run('旧题')}</w:moveFrom>", properties=f"{LISTED}<w:rPr><w:moveFrom/></w:rPr>"
        ),
        paragraph(run("旧题", "<w:vanish/>"), properties=f"{LISTED}<w:rPr><w:vanish/></w:rPr>"),
        "<w:tbl><w:tr><w:trPr><w:del/></w:trPr>"
        f"<w:tc>{paragraph(DELETED, properties=LISTED)}</w:tc></w:tr></w:tbl>",
    ],
)
def test_a_paragraph_that_is_not_shown_takes_no_number(unseen):
    assert texts(unseen, paragraph("甲", properties=LISTED)) == ["1. 甲"]


def test_a_deleted_paragraph_end_joins_two_paragraphs():
    assert texts(paragraph("甲", properties="<w:rPr><w:del/></w:rPr>"), "乙") == ["甲乙"]


def test_a_list_in_a_list_style_has_its_labels():
    in_style = LISTED.replace("90", "91")
    assert texts(paragraph("甲", properties=in_style), paragraph("乙", properties=in_style)) == [
        "1. 甲",
        "2. 乙",
    ]


def test_every_text_box_of_a_group_is_read_once():
    boxes = "".join(f"<w:txbxContent>{paragraph(text)}</w:txbxContent>" for text in "甲乙")
    drawn = f"<mc:Choice><w:drawing>{boxes}</w:drawing></mc:Choice><mc:Fallback>{boxes}</mc:Fallback>"
    namespace = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    group = f"<w:r><mc:AlternateContent {namespace}>{drawn}</mc:AlternateContent></w:r>"
    assert texts(paragraph(group)) == ["甲", "乙"]


def test_rows_and_cells_in_content_controls_are_read():
    control = "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    cells = f"<w:tc>{paragraph('甲')}</w:tc>" + control(f"<w:tc>{paragraph('乙')}</w:tc>")
    assert texts(f"<w:tbl>{control(f'<w:tr>{cells}</w:tr>')}</w:tbl>") == ["甲\t乙"]


def with_parts(changes, data):
    """A copy of a package, in which a function gives each named part from what it was."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        parts = {name: old.read(name) for name in old.namelist()}
        for name in parts | changes:
            new.writestr(name, changes.get(name, bytes)(parts.get(name, b"")))
    return file.getvalue()


HTML = (
    "<html><head><title>题库</title><style>p {}</style></head><body><ol><li><p>"
    + TEXT.replace("____", f"<u>{'&nbsp;' * 6}</u>")
    + "<span style='display:none'>某网站</span></p></li></ol>\n<table><tr>"
    + "".join(f"<td><p>{letter}．{option}</p></td>\n" for letter, option in zip("ABCD", OPTIONS, strict=True))
    + "</tr></table>参考答案<br>1．A</body></html>"
)
ARCHIVE = (
    b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="x"\n\n--x\nContent-Type: text/html\n'
    b"Content-Transfer-Encoding: base64\n\n%s\n--x--" % base64.encodebytes(HTML.encode())
)


@pytest.mark.parametrize("page", [HTML.encode(), HTML.encode("gb18030"), ARCHIVE], ids=["html", "gb", "mht"])
def test_html_is_read_whether_word_embeds_it_or_a_site_names_it_doc(page):
    relation = b'<Relationship Id="page" Type="aFChunk" Target="/word/page.htm"/></Relationships>'
    embedded = with_parts(
        {
            "word/page.htm": lambda _: page,
            "word/_rels/document.xml.rels": lambda xml: xml.replace(b"</Relationships>", relation),
            "word/document.xml": lambda xml: xml.replace(b"<w:body>", b'<w:body><w:altChunk r:id="page"/>'),
        },
        word_file(),
    )
    for reading in (read_file(embedded, IDIOMS), read_file(page, IDIOMS)):
        assert (contents(reading), answers(reading), reading.skipped) == ([CLOZE], [0], [])


@pytest.mark.parametrize(
    "bulk",
    [
        lambda: b"<w:p/>" * 101_000,
        lambda: b"<w:p>" + b"<w:r/>" * 400_000 + b"</w:p>",
        lambda: b"<w:sdt>" + (b"<w:p>" + b"<w:r/>" * 100 + b"</w:p>") * 4000 + b"</w:sdt>",
        lambda: b" " * 31 * 2**20,
    ],
)
def test_bulk_is_refused(bulk):
    changes = {"word/document.xml": lambda xml: xml.replace(b"<w:body>", b"<w:body>" + bulk())}
    with pytest.raises(ImportRefused, match="too much to read"):
        read_file(with_parts(changes, word_file()), IDIOMS)


def test_a_word_file_has_the_same_limit_on_problems_as_any_other(monkeypatch):
    monkeypatch.setattr("quiz.papers.importing.limits.MAX_PROBLEMS", 3)
    with pytest.raises(ImportRefused, match="more than 3 questions"):
        read_file(word_file(*(f"{n}．{n}号{TEXT}\n{OPTION_LINE}" for n in range(1, 5))), IDIOMS)


def typed_over(*options, stem="填入横线处的词语，最恰当的一项是（　　）", text=TEXT):
    styled = '<w:pStyle w:val="Question{}"/>'.format
    body = paragraph(f"1．{stem}", properties=styled("Stem"))
    body += paragraph(text, properties=styled("Text")) if text else ""
    body += "".join(paragraph(option, properties=styled("Option")) for option in options) + paragraph(
        "答案：C"
    )
    changes = {"word/document.xml": lambda xml: xml.replace(b"<w:body>", b"<w:body>" + body.encode())}
    return only(read_file(with_parts(changes, to_word("", [])), IDIOMS))


@pytest.mark.parametrize(
    "options",
    [
        ["A．画蛇添足  B．画龙点睛", "C．雪中送炭D．抛砖引玉"],
        [OPTION_LINE],
        ["A．画蛇添足", "画龙点睛", "C．雪中送炭", "抛砖引玉"],
        OPTIONS,
        ["a.画蛇添足", "B、画龙", "点睛", "(C) 雪中送炭", "D 抛砖引玉"],
    ],
)
def test_options_typed_over_the_template_keep_their_places(options):
    draft = typed_over(*options)
    assert (draft.content, draft.answer) == (CLOZE, 2)


def test_a_cloze_typed_in_the_stems_place_is_doubted_and_can_be_read_as_one():
    draft = typed_over(*OPTIONS, stem=TEXT, text="")
    assert [doubt.cause for doubt in draft.reading_doubts] == ["form_unclear"]
    assert read_as(draft, "cloze", IDIOMS).content == CLOZE
    assert not typed_over(*OPTIONS, stem="比喻多此一举的成语是____", text="").reading_doubts


def test_an_option_deleted_from_the_template_does_not_shift_the_key():
    draft = typed_over("A．画蛇添足", "C．雪中送炭", "D．抛砖引玉")
    assert draft.faults and draft.content["options"][draft.answer] == "雪中送炭"


def test_an_empty_content_control_is_a_blank_and_not_its_prompt():
    prompt = (
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('输入文字')}</w:sdtContent></w:sdt>"
    )
    assert texts(paragraph("前", prompt, "后")) == ["前____后"]


def test_a_watermark_too_small_to_read_and_the_sealing_line_are_left_out():
    seal = f"<w:r><w:pict><w:txbxContent>{paragraph('……密……封……线……')}</w:txbxContent></w:pict></w:r>"
    assert texts(paragraph("前", run("某某网", '<w:sz w:val="4"/>'), seal, "后")) == ["前后"]


def test_a_list_level_may_name_the_style_that_it_numbers():
    lettered = (
        '<w:lvl w:ilvl="1"><w:numFmt w:val="upperLetter"/><w:pStyle w:val="Quote"/>'
        '<w:lvlText w:val="%2."/></w:lvl>'
    )
    own = '<w:pStyle w:val="Quote"/>' + LISTED
    numbering = NUMBERING.replace(LEVEL, LEVEL + lettered)
    data = word_file(paragraph("题", properties=LISTED), paragraph("项", properties=own), numbering=numbering)
    assert [line.text for line in read_word(data)[0]] == ["1. 题", "A. 项"]


def test_a_cell_that_spans_columns_does_not_shift_the_options():
    rows = table(["题目", "", *"ABCD", "答案"], [TEXT, *OPTIONS, "B"])
    wide = f'<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{paragraph(TEXT)}'
    draft = only(read_file(word_file(rows.replace(f"<w:tc>{paragraph(TEXT)}", wide)), IDIOMS))
    assert (draft.content, draft.answer) == (CLOZE, 1)
