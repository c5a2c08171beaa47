"""Reads a .docx into lines, keeping emphasis, list labels and table rows."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from zipfile import ZipFile

from django.utils.translation import gettext as _
from lxml.etree import _Element as Element

from recommender.problems import BLANK

from .encodings import decoded
from .html_text import html_paragraphs, page_in
from .limits import MAX_COLUMNS, ImportRefused, check_text_size
from .marked import BOLD, DOTTED, PICTURE, UNDERLINED, Line, Marked
from .normalise import clean, draw_blanks
from .row_headers import Row, has_header
from .word_numbering import Numbering
from .word_symbols import field_text, symbol
from .word_template import Paragraph, lines_of
from .word_xml import WordParts, qn, value

_PARAGRAPH, _TABLE, _ROW, _CELL, _EMBEDDED = map(qn, ["w:p", "w:tbl", "w:tr", "w:tc", "w:altChunk"])
_RUN_PROPERTIES, _TEXT_BOX, _RUBY, _SYMBOL = map(qn, ["w:rPr", "w:txbxContent", "w:ruby", "w:sym"])
_SIMPLE_FIELD, _FIELD_CODE, _FIELD_EDGE = map(qn, ["w:fldSimple", "w:instrText", "w:fldChar"])
# An empty content control shows a prompt, such as 单击此处输入文字.
_CONTROL, _PROMPT = qn("w:sdt"), f"{qn('w:sdtPr')}/{qn('w:showingPlcHdr')}"
_RUNS, _TEXTS = {qn("w:r"), qn("m:r")}, {qn("w:t"), qn("m:t")}
_NOT_SHOWN = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), qn("mc:Fallback")}
_PICTURES = {qn("w:drawing"), qn("w:pict"), qn("w:object")}
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_HIDDEN = 8
_MARKS = {qn("w:em"): DOTTED, qn("w:u"): UNDERLINED, qn("w:b"): BOLD, qn("w:vanish"): _HIDDEN}
# XML cannot hold these characters, so they safely fence off a field's code (1, 2) and its result (3, 4).
_FIELD_EDGES = {"begin": "\x05", "separate": "\x03", "end": "\x04"}
_FIELD = re.compile("((?:\x01[^\x02]*\x02)+)(?:\x03([^\x01-\x05]*))?")
_FENCE = re.compile("[\x01-\x05]")
_IN_SYMBOL_FONT = re.compile("[\uf020-\uf0ff]")
# Download sites hide watermarks of a point or two in the text.
_SMALLEST_PICTURE_EMU = 50_000
_UNREADABLE_HALF_POINTS = {"1", "2", "3", "4"}
# The box in an exam paper's margin, which may be anchored in the middle of a question.
_SEAL = re.compile(".{0,30}(?:密封|装订|裝訂)[线線].{0,30}")

Styled = tuple[Marked, str]


def read_word(data: bytes) -> tuple[list[Line], list[list[Row]]]:
    """The document's lines and, apart from them, any table with one question a row."""
    with ZipFile(BytesIO(data)) as package:
        reader = _Reader(WordParts(package))
        paragraphs, lines = [], 0
        for number, (content, style) in enumerate(reader.paragraphs(reader.parts.blocks()), 1):
            if content.text.strip():
                lines += 1 + content.text.count("\n")
                check_text_size(lines)
                paragraphs.append(Paragraph(clean(content), style, number))
    return list(lines_of(paragraphs)), reader.question_tables


class _Reader:
    def __init__(self, parts: WordParts) -> None:
        self.parts = parts
        self.question_tables: list[list[Row]] = []
        styles = parts.tree("styles")
        self._styles = {} if styles is None else {style.get(qn("w:styleId")): style for style in styles}
        self._numbering = Numbering(parts.tree("numbering"))
        self._characters = 0
        self._embedded: set[str] = set()

    def paragraphs(self, blocks: Iterable[Element]) -> Iterator[Styled]:
        carried: list[Marked] = []
        for block in blocks:
            if block.tag == _PARAGRAPH:
                yield from self._paragraph(block, carried)
            elif block.tag == _TABLE:
                yield from self._table(block)
            elif block.tag == _EMBEDDED:
                yield from ((self._counted(content), "") for content in self._embedded_text(block))
            elif block.tag not in _NOT_SHOWN:
                yield from self.paragraphs(block)
        if any(carried):
            yield Marked.join(carried), ""

    def _counted(self, content: Marked) -> Marked:
        self._characters += len(content)
        check_text_size(0, self._characters)
        return content

    def _embedded_text(self, chunk: Element) -> list[Marked]:
        name = self.parts.name_of(chunk.get(qn("r:id"), ""))
        if name in self._embedded:
            return []
        self._embedded.add(name)
        data = self.parts.package.read(name)
        if data.startswith((b"PK", b"{\\rtf")):
            raise ImportRefused(_("The file holds another document. Open it in Word and save it again."))
        if name.lower().endswith(".txt"):
            check_text_size(data.count(b"\n"), len(data) // 3)
            return Marked.of(decoded(data)).lines()
        return html_paragraphs(page_in(data))

    def _table(self, table: Element) -> Iterator[Styled]:
        shown = [
            list(_shown(row, _CELL))
            for row in _shown(table, _ROW)
            if row.find(f"{qn('w:trPr')}/{qn('w:del')}") is None
        ]
        rows = [
            [Marked.join((text for text, _style in self.paragraphs(cell)), "\n") for cell in cells]
            for cells in shown
        ]
        numbered = [
            _on_grid(number, cells, contents)
            for number, (cells, contents) in enumerate(zip(shown, rows, strict=True), 1)
        ]
        if has_header(numbered):
            self.question_tables.append(numbered)
        else:
            yield from ((Marked.join(cells, "\t"), "") for cells in rows)

    def _paragraph(self, paragraph: Element, carried: list[Marked]) -> Iterator[Styled]:
        if not (len(paragraph) or carried):
            yield Marked(), ""
            return
        properties = paragraph.find(qn("w:pPr"))
        styles = self._style_chain(value(properties, "w:pStyle"))
        # A heading's bold says nothing of an idiom, so a style passes on only that it is hidden.
        inherited = _mark([style.find(_RUN_PROPERTIES) for style in styles]) & _HIDDEN
        boxes: list[Element] = []
        runs = list(self._runs(paragraph, boxes, inherited))
        shown = [run for run in runs if run and not run.marks[0] & _HIDDEN]
        carried.append(self._counted(_with_fields_shown(Marked.join(shown))))
        end = None if properties is None else properties.find(_RUN_PROPERTIES)
        # Where the end of a paragraph is deleted, what is left of it opens the next one.
        if end is None or not any(setting.tag in _NOT_SHOWN for setting in end):
            content = Marked.join(carried)
            carried.clear()
            if content or not (any(runs) or _mark([end], inherited) & _HIDDEN):
                label = self._label(properties, styles)
                yield Marked.of(label) + content, (value(styles[0], "w:name") or "") if styles else ""
        for box in boxes:
            inside = list(self.paragraphs(box))
            letters = "".join(filter(str.isalpha, "".join(content.text for content, _style in inside)))
            if not _SEAL.fullmatch(letters):
                yield from inside

    def _label(self, own: Element | None, styles: list[Element]) -> str:
        properties = [own, *(style.find(qn("w:pPr")) for style in styles)]
        lists = [p.find(qn("w:numPr")) for p in properties if p is not None]
        list_id = next(filter(None, (value(numbered, "w:numId") for numbered in lists)), None)
        if not list_id:
            return ""
        stated = next(filter(None, (value(numbered, "w:ilvl") for numbered in lists)), None)
        linked = self._numbering.depth_of(list_id, [style.get(qn("w:styleId")) for style in styles])
        return self._numbering.next_label(list_id, int(stated) if stated else linked)

    def _runs(self, parent: Element, boxes: list[Element], inherited: int) -> Iterator[Marked]:
        for child in parent:
            if child.tag in _RUNS:
                yield from self._run(child, boxes, inherited)
            elif child.tag == _SIMPLE_FIELD:
                yield Marked.of(f"\x05\x01{child.get(qn('w:instr'), '')}\x02\x03", inherited)
                yield from self._runs(child, boxes, inherited)
                yield Marked.of("\x04", inherited)
            elif child.tag == _CONTROL and child.find(_PROMPT) is not None:
                yield Marked.of(BLANK, inherited)
            elif child.tag not in _NOT_SHOWN:
                yield from self._runs(child, boxes, inherited)

    def _run(self, run: Element, boxes: list[Element], inherited: int) -> Iterator[Marked]:
        properties, mark = run.find(_RUN_PROPERTIES), inherited
        if properties is not None:
            styles = self._style_chain(value(properties, "w:rStyle"))
            mark = _mark([properties, *(style.find(_RUN_PROPERTIES) for style in styles)], inherited)
        is_watermark = value(properties, "w:sz") in _UNREADABLE_HALF_POINTS
        for child in run:
            if is_watermark and child.tag in _TEXTS and (child.text or "").strip():
                continue
            if child.tag == _RUBY:
                for base in child.findall(qn("w:rubyBase")):
                    yield from self._runs(base, boxes, mark)
            elif (text := _text(child, properties)) is not None:
                check_text_size(0, self._characters + len(text))
                yield Marked.of(text, mark)
            elif child.tag != _RUN_PROPERTIES and not mark & _HIDDEN:
                found = list(_shown(child, _TEXT_BOX))
                boxes += found
                if not found and child.tag in _PICTURES and _is_visible_in_line(child):
                    yield Marked.of(PICTURE)

    def _style_chain(self, style_id: str | None) -> list[Element]:
        chain: list[Element] = []
        while style_id and style_id in self._styles and len(chain) < 10:
            chain.append(self._styles[style_id])
            style_id = value(chain[-1], "w:basedOn")
        return chain


def _shown(parent: Element, tag: str) -> Iterator[Element]:
    """The outermost elements with the tag, through content controls, groups and other wrappers."""
    for child in parent:
        if child.tag == tag:
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from _shown(child, tag)


def _on_grid(number: int, cells: list[Element], contents: list[Marked]) -> Row:
    """A cell that spans several columns must not shift those after it."""
    placed: list[Marked] = []
    merged = set()
    for cell, content in zip(cells[:MAX_COLUMNS], contents, strict=False):
        properties = cell.find(qn("w:tcPr"))
        if value(properties, "w:vMerge") in ("", "continue"):
            merged.add(len(placed))
        span = min(int(value(properties, "w:gridSpan") or 1), MAX_COLUMNS)
        placed += [draw_blanks(clean(content)), *[Marked()] * (span - 1)]
    return Row(number, placed[:MAX_COLUMNS], frozenset(merged))


def _mark(sources: list[Element | None], mark: int = 0) -> int:
    """The flags that run properties give, where an earlier source overrides a later one."""
    for source in reversed(sources):
        for setting in () if source is None else source:
            if flag := _MARKS.get(setting.tag):
                off = setting.get(qn("w:val")) in ("none", "0", "false", "off")
                mark = mark & ~flag if off else mark | flag
    return mark


def _text(child: Element, properties: Element | None) -> str | None:
    if child.tag in _TEXTS:
        return _IN_SYMBOL_FONT.sub(lambda match: symbol(_font(properties), ord(match[0])), child.text or "")
    if child.tag == _SYMBOL:
        return symbol(child.get(qn("w:font"), ""), int(child.get(qn("w:char"), "0")[-4:], 16))
    if child.tag == _FIELD_CODE:
        return f"\x01{child.text or ''}\x02"
    if child.tag == _FIELD_EDGE:
        return _FIELD_EDGES.get(child.get(qn("w:fldCharType"), ""), "")
    return _CHARACTERS.get(child.tag)


def _font(properties: Element | None) -> str:
    fonts = None if properties is None else properties.find(qn("w:rFonts"))
    return "" if fonts is None else fonts.get(qn("w:ascii"), "")


def _with_fields_shown(content: Marked) -> Marked:
    def shown(field: re.Match[str]) -> Marked:
        code = content[slice(*field.span(1))].sub(_FENCE, "")
        return field_text(code, content[slice(*field.span(2))] if field[2] else Marked())

    return content.sub(_FIELD, shown).sub(_FENCE, "")


def _is_visible_in_line(picture: Element) -> bool:
    if picture.find(qn("wp:anchor")) is not None:
        return False
    extent = next(picture.iter(qn("wp:extent")), None)
    return extent is None or int(extent.get("cx", 0)) >= _SMALLEST_PICTURE_EMU
