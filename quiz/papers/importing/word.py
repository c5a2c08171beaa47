"""Reads a .docx into lines, keeping emphasis, list labels and table rows."""

import re
from collections.abc import Iterator
from io import BytesIO

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from lxml.etree import _Element as Element

from .limits import check_text_size
from .marked import BOLD, DOTTED, PICTURE, UNDERLINED, Line, Marked, Role
from .normalise import clean, draw_blanks
from .rows import Row, has_header
from .word_numbering import Numbering, value

# The paragraph styles of the files that we write.
TEXT_STYLE, OPTION_STYLE = "Question Text", "Question Option"

_PARAGRAPH, _RUN, _TABLE, _ROW, _CELL, _TEXT = map(qn, ["w:p", "w:r", "w:tbl", "w:tr", "w:tc", "w:t"])
_RUN_PROPERTIES, _TEXT_BOX, _FIELD_CODE, _RUBY = map(qn, ["w:rPr", "w:txbxContent", "w:instrText", "w:ruby"])
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_NOT_SHOWN = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), _FALLBACK}
_PICTURES = {qn("w:drawing"), qn("w:pict"), qn("w:object")}
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_HIDDEN = 8
_MARKS = {qn("w:em"): DOTTED, qn("w:u"): UNDERLINED, qn("w:b"): BOLD, qn("w:vanish"): _HIDDEN}
# Typesetting systems draw an emphasis dot as an equation field: eq \o(浩,\s\do4(·)).
_DOTTED_FIELD = re.compile(r"(?i)eq\s*\\o(?:\\a[clr])?\(([^\x00-\x7f]{1,8}),[^,]{0,20}[．.·•]")
# Download sites hide watermarks of a point or two in the text.
_SMALLEST_PICTURE_EMU = 50_000


def read_word(data: bytes) -> tuple[list[Line], list[list[Row]]]:
    """The document's lines and, apart from them, any table with one question a row."""
    reader = _Reader(data)
    lines: list[Line] = []
    characters = 0
    for number, (content, style) in enumerate(reader.paragraphs(reader.body), 1):
        characters += len(content)
        check_text_size(len(lines), characters)
        content = clean(content)
        if role := _role(style, content.text, is_first=not lines):
            lines.append(Line(draw_blanks(content), number, role))
        else:
            lines += [Line(draw_blanks(line), number) for line in content.lines()]
    return lines, reader.question_tables


def _role(style: str, text: str, is_first: bool) -> Role:
    """Text pasted into our file takes on the style around it, so the style alone is not enough."""
    if style == "Title" and is_first:
        return "title"
    if style == OPTION_STYLE and re.match("[A-J]．", text):
        return "option"
    if style == TEXT_STYLE and not re.match(r"\d+[.．、]\s*(?:下列|依次)|[A-J][.．、][^_]*$", text):
        return "text"
    return ""


class _Reader:
    def __init__(self, data: bytes) -> None:
        document = docx.Document(BytesIO(data))
        self.body = document.element.body
        self.question_tables: list[list[Row]] = []
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        parts = [
            r.target_part for r in document.part.rels.values() if r.reltype == RELATIONSHIP_TYPE.NUMBERING
        ]
        self._numbering = Numbering(parts[0].element if parts else None)

    def paragraphs(self, parent: Element) -> Iterator[tuple[Marked, str]]:
        for child in parent:
            if child.tag == _PARAGRAPH:
                yield from self._paragraph(child)
            elif child.tag == _TABLE:
                yield from self._table(child)
            elif child.tag not in _NOT_SHOWN:
                yield from self.paragraphs(child)

    def _table(self, table: Element) -> Iterator[tuple[Marked, str]]:
        rows = [
            [Marked.join((text for text, _ in self.paragraphs(cell)), "\n") for cell in row.findall(_CELL)]
            for row in table.findall(_ROW)
        ]
        numbered = [Row(n, [draw_blanks(clean(cell)) for cell in cells]) for n, cells in enumerate(rows, 1)]
        if has_header(numbered):
            self.question_tables.append(numbered)
        else:
            yield from ((Marked.join(cells, "\t"), "") for cells in rows)

    def _paragraph(self, paragraph: Element) -> Iterator[tuple[Marked, str]]:
        properties = paragraph.find(qn("w:pPr"))
        styles = self._style_chain(value(properties, "w:pStyle"))
        label = self._label([properties, *(style.find(qn("w:pPr")) for style in styles)])
        boxes: list[Element] = []
        content = Marked.join([Marked.of(label), *self._runs(paragraph, boxes)])
        content = content.sub(re.compile("\x01[^\x02]*\x02(?:\x01[^\x02]*\x02)*"), _field_text)
        yield content, (value(styles[0], "w:name") or "") if styles else ""
        for box in boxes:
            yield from self.paragraphs(box)

    def _label(self, properties: list[Element | None]) -> str:
        lists = [p.find(qn("w:numPr")) for p in properties if p is not None]
        list_id = next(filter(None, (value(numbered, "w:numId") for numbered in lists)), None)
        depth = next(filter(None, (value(numbered, "w:ilvl") for numbered in lists)), "0")
        return self._numbering.next_label(list_id, int(depth)) if list_id else ""

    def _runs(self, parent: Element, boxes: list[Element]) -> Iterator[Marked]:
        for child in parent:
            if child.tag == _RUN:
                yield from self._run(child, boxes)
            elif child.tag not in _NOT_SHOWN:
                yield from self._runs(child, boxes)

    def _run(self, run: Element, boxes: list[Element]) -> Iterator[Marked]:
        mark = self._mark(run.find(_RUN_PROPERTIES))
        if mark & _HIDDEN:
            return
        for child in run:
            if child.tag == _TEXT:
                yield Marked.of(child.text or "", mark)
            elif child.tag in _CHARACTERS:
                yield Marked.of(_CHARACTERS[child.tag], mark)
            elif child.tag == _FIELD_CODE:
                # XML cannot hold these two characters, so they safely fence off the code.
                yield Marked.of(f"\x01{child.text or ''}\x02")
            elif child.tag == _RUBY:
                for base in child.findall(qn("w:rubyBase")):
                    yield from self._runs(base, boxes)
            elif child.tag != _RUN_PROPERTIES:
                box = next(child.iter(_TEXT_BOX), None)
                if box is not None:
                    boxes.append(box)
                elif child.tag in _PICTURES and _is_visible_in_line(child):
                    yield Marked.of(PICTURE)

    def _mark(self, properties: Element | None) -> int:
        if properties is None:
            return 0
        inherited = [
            style.find(_RUN_PROPERTIES) for style in self._style_chain(value(properties, "w:rStyle"))
        ]
        mark = 0
        for source in [*reversed(inherited), properties]:
            for setting in () if source is None else source:
                if flag := _MARKS.get(setting.tag):
                    off = setting.get(qn("w:val")) in ("none", "0", "false", "off")
                    mark = mark & ~flag if off else mark | flag
        return mark

    def _style_chain(self, style_id: str | None) -> list[Element]:
        chain: list[Element] = []
        while style_id and style_id in self._styles and len(chain) < 10:
            chain.append(self._styles[style_id])
            style_id = value(chain[-1], "w:basedOn")
        return chain


def _field_text(match: re.Match[str]) -> Marked:
    code = match[0].replace("\x01", "").replace("\x02", "")
    return Marked.of("".join(_DOTTED_FIELD.findall(code)), DOTTED)


def _is_visible_in_line(picture: Element) -> bool:
    if picture.find(qn("wp:anchor")) is not None:
        return False
    extent = next(picture.iter(qn("wp:extent")), None)
    return extent is None or int(extent.get("cx", 0)) >= _SMALLEST_PICTURE_EMU
