"""Reads the text layer of a PDF into lines, without its running headers and page numbers."""

import logging
import re
from collections import Counter
from statistics import median
from typing import NamedTuple

from django.utils.translation import gettext as _
from pdfminer.pdfdocument import PDFEncryptionError

from .drafts import Skipped, excerpt
from .limits import ImportRefused, check_text_size
from .marked import PICTURE, Line, Marked
from .normalise import clean
from .pdf_columns import line_of, lines_in_order
from .pdf_glyphs import drawings
from .pdf_phrases import Phrase, phrases_on, rows_of

# It warns of every oddity in a font or a colour.
logging.getLogger("pdfminer").setLevel(logging.ERROR)

# Of the page's height: where a repeated line is a header, and where a line apart from the rest is.
_MARGIN, _OUTER_MARGIN = 0.13, 0.075
_PAGE_NUMBER = re.compile(r"(?i)(?:[-—–·第共页頁/，,（()）\d\s]|page|of)+")
_NAMES_ITS_PAGE = re.compile(r"第\s*\d+\s*[页頁]")
_PART_OF_A_QUESTION = re.compile(
    r"\s*(?:\d+\s*(?:[.．、]|[-~～]\s*\d+\s*[A-J])|[（(]?[A-J][.．、)）\s]|[①-⑳]|[【\[]?(?:参考)?(?:答案|解析)|[一二三四五六七八九十]、)"
    r"|.*(?:[。？]|[（(]\s*[）)])$|[^：:]*[^：:_名级号]__"
)
# A scanner's own stamp may be real text.
_FEWEST_CHARACTERS = 30


class _Page(NamedTuple):
    height: float
    phrases: list[Phrase]
    has_picture: bool


def read_pdf(data: bytes) -> tuple[list[Line], list[Skipped]]:
    """The lines in the order of reading, and what was left out."""
    pages = _pages(data)
    repeats = Counter(name for page in pages for name in {_name(row) for row in _edge_rows(page)})
    contents: list[Marked] = []
    skipped: dict[object, Skipped] = {}
    for number, page in enumerate(pages, 1):
        where = _("Page %(number)d") % {"number": number}
        furniture = [row for row in _edge_rows(page) if _is_furniture(row, page, repeats[_name(row)] > 1)]
        for row in furniture:
            if not _PAGE_NUMBER.fullmatch(text := line_of(row).text):
                skipped.setdefault(
                    _name(row), Skipped(where, _("It is a header or a footer."), excerpt(text))
                )
        body = [phrase for phrase in page.phrases if not any(phrase in row for row in furniture)]
        text = "".join(phrase.content.text for phrase in body)
        is_scan = page.has_picture and len(text) < _FEWEST_CHARACTERS and not _PART_OF_A_QUESTION.match(text)
        if is_scan or 2 * text.count(PICTURE) > len(text):
            skipped[number] = Skipped(where, _("The page is a picture, and has no text to read."))
        else:
            contents += lines_in_order(body)
    if not contents:
        raise ImportRefused(
            _(
                "This PDF is a scan: its pages are pictures, with no text to read. "
                "Recognise its text (OCR) in WPS or Word first, or type the questions."
            )
        )
    check_text_size(len(contents))
    return [Line(clean(content), number) for number, content in enumerate(contents, 1)], [*skipped.values()]


def _pages(data: bytes) -> list[_Page]:
    pages, phrases, characters = [], 0, 0
    try:
        for drawing in drawings(data):
            pages.append(page := _Page(drawing.height, phrases_on(drawing), drawing.has_picture))
            phrases, characters = phrases + len(page.phrases), characters + len(drawing.glyphs)
            check_text_size(phrases // 3, characters)
    except (ImportRefused, MemoryError):
        raise
    except PDFEncryptionError as error:
        raise ImportRefused(
            _("This file has a password. Save a copy without one and upload that.")
        ) from error
    except Exception as error:  # pdfminer meets damage with every kind of error
        raise _damaged() from error
    if not pages:
        raise _damaged()
    return pages


def _damaged() -> ImportRefused:
    return ImportRefused(_("This PDF is damaged or unusual. Open it, copy its text and paste it here."))


def _edge_rows(page: _Page) -> list[list[Phrase]]:
    rows = rows_of(page.phrases)
    top = [row for row in rows[:2] if row[0].baseline > (1 - _MARGIN) * page.height]
    return top + [row for row in rows[-2:] if row[0].baseline < _MARGIN * page.height]


def _name(row: list[Phrase]) -> str:
    """The same for a header on every page."""
    return re.sub(r"[\d\s]+", "", line_of(row).text)


def _is_furniture(row: list[Phrase], page: _Page, is_repeated: bool) -> bool:
    text, baseline, size = line_of(row).text, row[0].baseline, row[0].size
    distances = (abs(phrase.baseline - baseline) for phrase in page.phrases if phrase not in row)
    is_apart = min(distances, default=page.height) > 2 * size
    is_outermost = min(baseline, page.height - baseline) < _OUTER_MARGIN * page.height
    if _PAGE_NUMBER.fullmatch(text):
        # The numbers along the top of a table of keys are not one.
        return len(re.findall(r"\d+", text)) <= 4 and (is_apart or is_outermost or is_repeated)
    if _NAMES_ITS_PAGE.search(text) and "。" not in text:
        return True
    if _PART_OF_A_QUESTION.match(text):
        return False
    is_title = size > 1.1 * median(phrase.size for phrase in page.phrases)
    return is_repeated or (is_apart and is_outermost and not is_title)
