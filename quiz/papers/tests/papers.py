"""Model-written sentences, and builders for the files that the import tests read."""

from io import BytesIO

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl import Workbook

from quiz.papers.importing import read_text

IDIOMS = {
    *("画蛇添足", "画龙点睛", "雪中送炭", "抛砖引玉", "不厌其烦", "差强人意", "门可罗雀"),
    *("罄竹难书", "未雨绸缪", "旗鼓相当", "持之以恒", "一蹴而就", "急于求成", "循序渐进"),
    *("半途而废", "水到渠成", "争分夺秒", "夜以继日", "津津有味", "十年树木，百年树人"),
}

TEXT = "报告已经很完整，再加一段总结反而是____。"
OPTIONS = ["画蛇添足", "画龙点睛", "雪中送炭", "抛砖引玉"]
CLOZE = {"text": TEXT, "options": OPTIONS}
OPTION_LINE = "A．画蛇添足  B．画龙点睛  C．雪中送炭  D．抛砖引玉"
FILL = "依次填入横线处的成语，最恰当的一项是（  ）"

DOUBLE_TEXT = "学书法要____，想____是不可能的。"
PAIRS = [
    ["急于求成", "一蹴而就"],
    ["持之以恒", "一蹴而就"],
    ["持之以恒", "循序渐进"],
    ["半途而废", "水到渠成"],
]
DOUBLE = {"text": DOUBLE_TEXT, "options": PAIRS}
PAIR_LINES = "\n".join(f"{letter}．{'  '.join(pair)}" for letter, pair in zip("ABCD", PAIRS, strict=True))

SENTENCES = [
    {"text": "为了核对一个年份，她不厌其烦地翻查了七本县志。", "idiom": "不厌其烦"},
    {"text": "这场演出十分精彩，观众都觉得差强人意，掌声久久不息。", "idiom": "差强人意"},
    {"text": "新开的面馆生意红火，每到中午便门可罗雀。", "idiom": "门可罗雀"},
    {"text": "他把教室打扫得很干净，真是罄竹难书。", "idiom": "罄竹难书"},
    {"text": "雨季还没到，村里就未雨绸缪，把排水沟清理了一遍。", "idiom": "未雨绸缪"},
    {"text": "两位棋手旗鼓相当，下到天黑也没有分出胜负。", "idiom": "旗鼓相当"},
]
COHERENCE = {"sentences": SENTENCES[:4], "ask": "correct"}
JUDGE = "下列各句中，加点的成语使用恰当的一项是（  ）"
SENTENCE_LINES = "\n".join(f"{letter}．{s['text']}" for letter, s in zip("ABCD", SENTENCES, strict=False))
NUMBERED_LINES = "\n".join(f"{number}{s['text']}" for number, s in zip("①②③④⑤⑥", SENTENCES, strict=True))


def read(text):
    return read_text(text, IDIOMS)


def only(reading):
    assert len(reading.drafts) == 1, reading
    return reading.drafts[0]


def causes(draft):
    return [doubt.cause for doubt in draft.doubts]


def contents(reading):
    return [draft.content for draft in reading.drafts]


def answers(reading):
    return [draft.answer for draft in reading.drafts]


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    content = "".join(part if part.startswith("<") else run(part) for part in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def word_file(*blocks, numbering=""):
    """Each block is WordprocessingML, or plain text with a paragraph a line."""
    document = docx.Document()
    xml = "".join(b if b.startswith("<") else "".join(map(paragraph, b.split("\n"))) for b in blocks)
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w', 'wp')}>{xml}</w:body>"))
    definitions = parse_xml(f"<w:numbering {nsdecls('w')}>{numbering}</w:numbering>")
    document.part.numbering_part.element.extend(list(definitions))
    return saved(document)


def excel_file(*sheets):
    workbook = Workbook()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def saved(document):
    file = BytesIO()
    document.save(file)
    return file.getvalue()
