import random
import zlib

import pytest

from quiz.papers.importing import ImportRefused, limits, read_file
from quiz.papers.importing.pdf import read_pdf

from .papers import CLOZE, IDIOMS, JUDGE, OPTIONS, SENTENCE_LINES, TEXT, answers, causes, contents, only

# One of the fonts that every PDF reader knows. Each of its characters is one em wide here.
FONT = (
    b"<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
    b"/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)"
    b"/Supplement 4>>/FontDescriptor<</FontName/STSong-Light/FontBBox[0 -200 1000 900]>>>>]>>"
)
PICTURE = "q 500 0 0 700 40 60 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x\nEI Q "


def text_at(x, y, text, size=10, turn="1 0 0 1"):
    return f"BT /F {size} Tf {turn} {x} {y} Tm <{text.encode('utf-16-be').hex()}> Tj ET "


def pdf_file(*pages):
    kids = b" ".join(b"%d 0 R" % (4 + 2 * index) for index in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]>>" % kids, FONT]
    for page in pages:
        stream = zlib.compress(page.encode())
        objects += [
            b"<</Type/Page/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
            % (len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    return data + table + b"trailer\n<</Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % len(data)


def lines_at(lines, x=50):
    return "".join(text_at(x, 740 - 16 * row, line) for row, line in enumerate(lines))


def open_pdf(*pages):
    return read_file(pdf_file(*pages), IDIOMS)


@pytest.mark.parametrize("seed", range(24))
def test_a_paper_reads_the_same_in_any_columns_and_pages(seed):
    chance = random.Random(seed)
    columns, rows = chance.choice([1, 2, 2, 3]), chance.randint(9, 30)
    width, keys = 54 // columns - 2, [chance.randrange(4) for _ in range(chance.randint(6, 14))]
    texts = [f"第{number}份{TEXT}" for number in range(len(keys))]
    lines = []
    for number, (text, key) in enumerate(zip(texts, keys, strict=True), 1):
        head, tail = f"{number}．{text}".split("反而")
        lines += [[head[start : start + width]] for start in range(0, len(head), width)] + [[f"反而{tail}"]]
        options = [f"{letter}．{option}" for letter, option in zip("ABCD", OPTIONS, strict=True)]
        lines += [options[:2], options[2:], [f"答案：{'ABCD'[key]}"]]
    pages = []
    for start in range(0, len(lines), rows * columns):
        drawn = [
            text_at(30 + 10 * (width + 2) * (n // rows) + 5 * width * part, 740 - 16 * (n % rows), text)
            for n, line in enumerate(lines[start : start + rows * columns])
            for part, text in enumerate(line)
        ]
        footer = chance.choice(["{}", "-{}-", "第{}页 共9页", "语文试题 第{}页"]).format(len(pages) + 1)
        pages.append(text_at(400, 800, "育才中学期中练习") + text_at(270, 40, footer) + "".join(drawn))
    reading = open_pdf(*pages)
    assert (contents(reading), answers(reading)) == ([CLOZE | {"text": text} for text in texts], keys)


def test_columns_are_found_even_if_the_file_draws_across_them():
    lines = [TEXT, *(f"{letter}．{option}" for letter, option in zip("ABCD", OPTIONS, strict=True))]
    page = text_at(200, 770, "七年级语文成语专项练习", 16) + "".join(
        text_at(x, 740 - 16 * row, line if row else f"{number}．{line[number:]}")
        for row, line in enumerate(lines)
        for number, x in ((1, 30), (2, 310))
    )
    reading = open_pdf(page)
    assert contents(reading) == [CLOZE | {"text": TEXT[1:]}, CLOZE | {"text": TEXT[2:]}]
    assert reading.title == "七年级语文成语专项练习"


def test_a_drawn_line_is_a_blank_and_a_watermark_or_a_pinyin_guide_is_not_text():
    page = text_at(50, 700, "1．再加一段就是") + "130 698 m 170 698 l S " + text_at(170, 700, "。")
    page += text_at(50, 684, "A．画蛇添足 B．雪中送炭") + text_at(80, 711, "jia", 4)
    page += text_at(60, 670, "内部资料", 30, turn="0.7 0.7 -0.7 0.7")
    assert only(open_pdf(page)).content == {"text": "再加一段就是____。", "options": ["画蛇添足", "雪中送炭"]}


def test_dots_printed_under_an_idiom_mark_it():
    lines = [
        f"1．{JUDGE}",
        "A．她不厌其烦地查县志，读得津津有味。",
        *SENTENCE_LINES.split("\n")[1:],
        "答案：A",
    ]
    draft = only(open_pdf(lines_at(lines) + text_at(82, 720, "．．．．")))
    assert (draft.content["sentences"][0]["idiom"], causes(draft)) == ("不厌其烦", [])


def test_a_scanned_page_among_others_is_listed():
    reading = open_pdf(lines_at([f"1．{TEXT}", "A．画蛇添足 B．雪中送炭"]), PICTURE)
    assert (len(reading.drafts), [part.where for part in reading.skipped]) == (1, ["Page 2"])


@pytest.mark.parametrize(
    ("message", "pages"),
    [
        ("is a scan", lambda: [PICTURE]),
        ("is a scan", lambda: [PICTURE + text_at(400, 400, "扫描软件创建")] * 2),
        ("more than 150 pages", lambda: [""] * (limits.MAX_PAGES + 1)),
        ("too much to read", lambda: [" " * (limits.MAX_XML_BYTES + 1)]),
        ("too much to read", lambda: [text_at(0, 0, "字" * 30_001)]),
    ],
)
def test_a_pdf_that_cannot_be_read_is_refused_with_the_reason(message, pages):
    with pytest.raises(ImportRefused, match=message):
        open_pdf(*pages())


def columns_at(*lefts):
    """The same question in each column, drawn one column after the other."""
    lines = ["{}．这篇文章已经写得很完整了，", "再加一段就是____。", "A．画蛇添足", "B．雪中送炭"]
    return "".join(lines_at([line.format(n) for line in lines], x) for n, x in enumerate(lefts, 1))


SHORT = {"text": "这篇文章已经写得很完整了，再加一段就是____。", "options": ["画蛇添足", "雪中送炭"]}


def test_a_comma_that_hangs_into_the_gutter_does_not_join_the_columns():
    assert contents(open_pdf(columns_at(30, 185))) == [SHORT] * 2


def test_a_title_over_the_middle_column_is_no_part_of_it():
    reading = open_pdf(text_at(240, 770, "成语专项练习", 14) + columns_at(30, 210, 390))
    assert (reading.title, contents(reading), reading.skipped) == ("成语专项练习", [SHORT] * 3, [])


def test_a_drawn_blank_belongs_to_one_column():
    page = text_at(30, 698, "1．再加一段就是") + "110 698.5 m 150 698.5 l S " + text_at(150, 698, "。")
    page += text_at(300, 702.5, "这是另一栏的字")
    lines, _skipped = read_pdf(pdf_file(page))
    assert "".join(line.text for line in lines).count("____") == 1


def test_dots_mark_characters_that_the_font_names_as_radicals():
    page = lines_at(["大家\u2eec\u2f3c协\u2f12地干活。"]) + text_at(72, 736, "．．．．")
    assert [line.content.bracketed() for line in read_pdf(pdf_file(page))[0]] == ["大家【齐心协力】地干活。"]


def test_options_that_wrap_in_the_cells_of_a_table_stay_whole():
    page = text_at(50, 760, f"1．{TEXT}") + "".join(
        lines_at([f"{letter}．{option[:2]}", option[2:]], 50 + 60 * n)
        for n, (letter, option) in enumerate(zip("ABCD", OPTIONS, strict=True))
    )
    assert only(open_pdf(page)).content == CLOZE
