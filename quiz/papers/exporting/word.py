"""A set as an exam paper in Word, with the key on a page of its own."""

from collections.abc import Sequence
from io import BytesIO

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from quiz.papers.importing.word_template import OPTION_STYLE, TEXT_STYLE
from quiz.problems.forms import Piece

from .layout import KeyedProblem

_STEM_STYLE = "Question Stem"


def to_word(title: str, problems: Sequence[KeyedProblem]) -> bytes:
    document = _blank_paper()
    document.core_properties.title = title
    document.add_paragraph(title, "Title")
    # Adding before a last paragraph takes constant time, where adding to the document does not.
    end = document.add_paragraph()
    for number, keyed in enumerate(problems, 1):
        _add(end, _STEM_STYLE, f"{number}．", Piece("", keyed.stem))
        for piece in keyed.body:
            _add(end, TEXT_STYLE, piece.label, piece)
        for piece in keyed.options:
            _add(end, OPTION_STYLE, f"{piece.label}．", piece)
    answered = [(n, keyed) for n, keyed in enumerate(problems, 1) if keyed.key or keyed.explanation]
    if answered:
        end.insert_paragraph_before("参考答案", "Title").paragraph_format.page_break_before = True
    for number, keyed in answered:
        end.insert_paragraph_before(f"{number}．【答案】{keyed.key}")
        if keyed.explanation:
            _add(end, TEXT_STYLE, "【解析】", Piece("", keyed.explanation))
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _add(end: Paragraph, style: str, label: str, piece: Piece) -> None:
    before, idiom, after = piece.around_idiom
    paragraph = end.insert_paragraph_before(label + before)
    # Setting the style by name searches all the styles each time.
    paragraph._p.style = style.replace(" ", "")
    if idiom:
        dots = OxmlElement("w:em", {qn("w:val"): "dot"})
        paragraph.add_run(idiom).element.get_or_add_rPr().append(dots)
        paragraph.add_run(after)


def _blank_paper() -> Document:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(22)

    normal, title = document.styles["Normal"], document.styles["Title"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(11)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "宋体")
    normal.element.rPr.append(OxmlElement("w:lang", {qn("w:eastAsia"): "zh-CN"}))
    normal.paragraph_format.line_spacing, normal.paragraph_format.space_after = 1.4, Pt(0)
    title.element.rPr.remove(title.element.rPr.rFonts)
    title.element.pPr.remove(title.element.pPr.find(qn("w:pBdr")))
    title.font.size, title.font.bold, title.font.color.rgb = Pt(16), True, RGBColor(0, 0, 0)
    title.paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER

    for name in (_STEM_STYLE, TEXT_STYLE, OPTION_STYLE):
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = style.next_paragraph_style = normal
        if name == _STEM_STYLE:
            style.paragraph_format.space_before, style.paragraph_format.keep_with_next = Pt(10), True
        else:
            style.paragraph_format.left_indent = Mm(6)
    return document
