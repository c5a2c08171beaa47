"""Reads HTML into paragraphs: what Word embeds in a .docx, and what download sites name .doc."""

import email
import email.policy
import re
from dataclasses import dataclass
from html import unescape
from html.parser import HTMLParser

from recommender.problems import BLANK

from .encodings import decoded
from .html_tables import Grid
from .limits import MAX_FILE_BYTES, MAX_XML_NODES_AT_ONCE, check_bulk, check_problem_count
from .marked import BOLD, DOTTED, PICTURE, UNDERLINED, Marked
from .normalise import clean, draw_blanks
from .row_headers import TITLE_ROWS, Row, has_header

WEB_PAGE = re.compile(
    r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.{0,500}?-->\s*)?<(?:!doctype html|html|head|body|meta)\b"
)
WEB_ARCHIVE = re.compile(rb"(?i)(?:[\w-]+:.*\n){0,5}mime-version:")

_HIDDEN = 8
_TAG_MARKS = {"u": UNDERLINED, "b": BOLD, "strong": BOLD, "dot": DOTTED} | dict.fromkeys(
    ["title", "xml", "style", "script", "template", "noscript", "rt", "rp", "del"], _HIDDEN
)
_STYLE_MARKS = {
    UNDERLINED: re.compile(r"text-decoration[\w-]*:[^;]*underline"),
    BOLD: re.compile(r"font-weight:\s*(?:bold|[6-9]00)"),
    DOTTED: re.compile(r"(?:text-emphasis(?:-style)?|font-emphasize):(?!\s*none)"),
    _HIDDEN: re.compile(r"display:\s*none"),
}
_BLOCKS = {
    *(
        "p",
        "div",
        "li",
        "ol",
        "ul",
        "dl",
        "dt",
        "dd",
        "tr",
        "table",
        "caption",
        "br",
        "hr",
        "pre",
        "blockquote",
    ),
    *("article", "section", "main", "header", "footer", "nav", "aside", "center", "figure", "figcaption"),
    *("form", "fieldset", "legend", "details", "summary", "button"),
    *(f"h{n}" for n in range(1, 7)),
}
_VOID = {"br", "img", "meta", "link", "hr", "input", "col", "wbr"}
_DEEPEST = 200
_HTML = re.compile(
    r"(?i)</(?:p|span|div|u|b|i|a|strong|em|dot|font|sup|sub|ruby|li|td)>|<br\s*/?>|<(?:img|input)\s|&nbsp;"
)
_ENTITY = re.compile(r"&#?\w{2,8};")


def html_paragraphs(html: str) -> list[Marked]:
    return read_html(html, takes_tables=False)[0]


def read_html(html: str, takes_tables: bool = True) -> tuple[list[Marked], list[list[Row]]]:
    """The page's paragraphs and, apart from them, any table with one question a row."""
    check_bulk(html.count("<"), MAX_XML_NODES_AT_ONCE)
    parser = _Parser(takes_tables)
    parser.feed(html)
    parser.close()
    return [line for line in Marked.join(parser.parts).lines() if line.text.strip()], parser.question_tables


def marked_text(text: str) -> Marked:
    """A field from another site, which may be plain text or HTML."""
    if _HTML.search(text):
        content = Marked.join(html_paragraphs(text), "\n")
    else:
        content = Marked.of(_ENTITY.sub(lambda match: unescape(match[0]), text))
    return draw_blanks(clean(content)).strip()


def without_html(cell: Marked) -> Marked:
    return marked_text(cell.text) if _HTML.search(cell.text) or _ENTITY.search(cell.text) else cell


def page_in(data: bytes) -> str:
    """The HTML of a page, or of a web archive (.mht)."""
    check_bulk(len(data), MAX_FILE_BYTES)
    if not WEB_ARCHIVE.match(data[:2000].lstrip()):
        return decoded(data)
    check_bulk(data.count(b"\n"), MAX_XML_NODES_AT_ONCE)
    page = email.message_from_bytes(data.lstrip(), policy=email.policy.default).get_body(("html", "plain"))
    content = page.get_payload(decode=True) if page else None
    return decoded(content) if isinstance(content, bytes) else ""


@dataclass
class _Open:
    tag: str
    mark: int = 0
    # Of an ordered list: how it labels its items, and the last one's number.
    labels: str = ""
    count: int = 0
    # How many parts came before it.
    start: int = 0
    # Drawn as a line even when it is empty.
    is_ruled: bool = False
    grid: Grid | None = None


class _Parser(HTMLParser):
    def __init__(self, takes_tables: bool) -> None:
        super().__init__()
        self._takes_tables = takes_tables
        self.question_tables: list[list[Row]] = []
        self.parts: list[Marked] = []
        self._open = [_Open("")]
        self._label: Marked | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        style = given.get("style", "").lower()
        mark = self._open[-1].mark | _TAG_MARKS.get(tag, 0)
        mark |= sum(flag for flag, pattern in _STYLE_MARKS.items() if pattern.search(style))
        is_ruled = tag in ("span", "i", "em") and bool(re.search(r"border-bottom:(?!\s*(?:none|0\b))", style))
        mark |= UNDERLINED * is_ruled | _HIDDEN * ("hidden" in given)
        opened = _Open(tag, mark, start=len(self.parts), is_ruled=is_ruled and "width" in style)
        if tag == "ol":
            is_lettered = given.get("type") in ("A", "a") or re.search(
                "(?:upper|lower)-(?:alpha|latin)", style
            )
            opened.labels = "A" if is_lettered else "1"
            opened.count = (
                int(given["start"]) - 1 if re.fullmatch("[0-9]{1,4}", given.get("start", "")) else 0
            )
        if not mark & _HIDDEN:
            self._break(tag)
            if tag == "li":
                self._label_item()
            elif tag == "img":
                self.parts.append(Marked.of(PICTURE))
            elif tag == "input":
                self._input(given.get("type", "").lower())
        if self._takes_tables and tag in ("table", "tr", "td", "th"):
            self._follow_table(opened, given)
        if tag not in _VOID and len(self._open) < _DEEPEST:
            self._open.append(opened)

    def handle_endtag(self, tag: str) -> None:
        depth = next((n for n in range(len(self._open) - 1, 0, -1) if self._open[n].tag == tag), None)
        if depth:
            if not self._open[depth].mark & _HIDDEN:
                self._close(self._open[depth])
            del self._open[depth:]
            if tag in ("td", "th"):
                # A row of a table stays on one line, as it does in Word.
                if self.parts and self.parts[-1].text == "\n":
                    self.parts.pop()
                self.parts.append(Marked.of("\t"))
            self._break(tag)

    def handle_data(self, data: str) -> None:
        mark = self._open[-1].mark
        if not mark & _HIDDEN and (data.strip(" \t\r\n") or "\n" not in data or not self._is_at_start()):
            # A line break in the source is not one on the page.
            is_preformatted = any(opened.tag == "pre" for opened in self._open)
            self.parts.append(
                Marked.of(data if is_preformatted else re.sub(r"[\r\n]+[ \t]*", " ", data), mark)
            )

    def _is_at_start(self) -> bool:
        return not self.parts or self.parts[-1].text.endswith(("\t", "\n")) or self.parts[-1] is self._label

    def _break(self, tag: str) -> None:
        if tag in _BLOCKS and not (self._is_at_start() and tag != "tr"):
            self.parts.append(Marked.of("\n"))

    def _input(self, kind: str) -> None:
        if kind in ("", "text"):
            self.parts.append(Marked.of(BLANK))
        elif kind in ("radio", "checkbox") and not self._is_at_start():
            self.parts.append(Marked.of("  "))

    def _follow_table(self, opened: _Open, attributes: dict[str, str]) -> None:
        table = next((outer for outer in reversed(self._open) if outer.tag == "table"), _Open(""))
        if opened.tag == "table":
            # A table that holds another only lays out the page.
            table.grid, opened.grid = None, Grid()
        elif table.grid and opened.tag == "tr":
            if table.grid.height == TITLE_ROWS and not has_header(table.grid.rows(self.parts)):
                table.grid = None
                return
            check_problem_count(table.grid.height - TITLE_ROWS)
            table.grid.add_row()
        elif table.grid:
            table.grid.add_cell(len(self.parts), attributes)

    def _close(self, opened: _Open) -> None:
        if opened.grid and has_header(rows := opened.grid.rows(self.parts)):
            self.question_tables.append(rows)
            check_problem_count(sum(map(len, self.question_tables)) // 2 - TITLE_ROWS)
            del self.parts[opened.start :]
        elif opened.is_ruled and not any(part.text.strip() for part in self.parts[opened.start :]):
            self.parts[opened.start :] = [Marked.of(BLANK)]

    def _label_item(self) -> None:
        listing = next((opened for opened in reversed(self._open) if opened.tag in ("ol", "ul")), None)
        if listing and listing.labels:
            listing.count += 1
            is_letter = listing.labels == "A" and 0 < listing.count <= 26
            self._label = Marked.of(f"{chr(64 + listing.count) if is_letter else listing.count}．")
            self.parts.append(self._label)
