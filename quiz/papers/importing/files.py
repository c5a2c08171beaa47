"""Tells the formats apart by their content, since a file's name is often wrong.

The readers of Word, Excel and PDF are imported only when needed: each upload starts a process of its own.
"""

import csv
import re
import zipfile
import zlib
from io import BytesIO, StringIO
from itertools import groupby, islice

from django.utils.translation import gettext as _

from . import limits
from .drafts import Idioms, Reading, Skipped
from .encodings import decoded
from .gift import is_gift, read_gift
from .html_text import WEB_ARCHIVE, WEB_PAGE, page_in, read_html
from .json_lines import is_json, read_json_lines
from .limits import ImportRefused
from .marked import Line, Marked
from .normalise import clean, draw_blanks, text_lines
from .old_office import modernised
from .package import check_package
from .paper import read_paper
from .row_headers import Row, has_header
from .row_joining import with_sheet_of_keys
from .rows import is_headerless_table, read_rows

# What the zip and XML libraries raise on a damaged package. XML errors are SyntaxErrors.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError),
    *(LookupError, ValueError, TypeError, AttributeError),
)


def read_file(data: bytes, idioms: Idioms) -> Reading:
    """Read a file in any of the formats of docs/importing.md. Raises ImportRefused if it is none of them."""
    limits.check_file_size(len(data))
    data = modernised(data)
    if data.startswith(b"PK"):
        return _read_package(data, idioms)
    if b"%PDF-" in data[:1024]:
        return _read_pdf(data, idioms)
    if WEB_ARCHIVE.match(data[:2000]):
        return _read_web_page(page_in(data), idioms)
    return read_text(decoded(data), idioms)


def read_text(text: str, idioms: Idioms) -> Reading:
    """Read a pasted paper, rows copied from a spreadsheet, CSV, GIFT, JSON or HTML."""
    limits.check_text_size(max(text.count("\n"), text.count("\r")), len(text))
    text = text.lstrip("\ufeff")
    if not text.strip():
        raise ImportRefused(_("There is no text to read."))
    if WEB_PAGE.match(text[:2000]):
        return _read_web_page(text, idioms)
    if re.match(r"(?i)\s*(<!doctype|<\?xml|mime-version:)", text):
        raise _not_a_paper()
    if is_json(text):
        return _counted(read_json_lines(text, idioms))
    if is_gift(text):
        return _counted(read_gift(text, idioms))
    text, tables = _take_markdown_tables(text)
    if tables:
        return _with_tables(read_paper(text_lines(text), idioms), {"": tables}, idioms)
    for is_table in (has_header, is_headerless_table):
        for delimiter in ",\t;|":
            if is_table(_csv_rows(text[:30_000], delimiter, limit=30)):
                # One row too many is enough for the table to be refused.
                rows = _csv_rows(text, delimiter, limit=2 * limits.MAX_PROBLEMS + 1)
                limits.check_problem_count((len(rows) + 1) // 2)
                return _counted(read_rows(rows, idioms))
    return _counted(read_paper(text_lines(text), idioms))


def _take_markdown_tables(text: str) -> tuple[str, list[Row]]:
    """The text with empty lines in place of its tables of questions, and the rows of those."""
    lines, rows = text.split("\n"), []
    for in_table, group in groupby(enumerate(list(lines), 1), lambda line: line[1].startswith("|")):
        numbered = list(islice(group, 2 * limits.MAX_PROBLEMS)) if in_table else []
        table = [
            Row(number, [clean(Marked.of(cell.strip())) for cell in line.split("|")[1 : limits.MAX_COLUMNS]])
            for number, line in numbered
            if line.strip("|-: \r")
        ]
        if has_header(table[:1]):
            rows += table
            limits.check_problem_count(len(rows) // 2)
            for number, _line in numbered:
                lines[number - 1] = ""
    return "\n".join(lines), rows


def _with_tables(reading: Reading, tables: dict[str, list[Row]], idioms: Idioms) -> Reading:
    for name, rows in tables.items():
        table = read_rows(rows, idioms, sheet=name if len(tables) > 1 else "")
        reading.drafts += table.drafts
        reading.skipped += table.skipped
        reading.title = reading.title or table.title
        _counted(reading)
    return reading


def _csv_rows(text: str, delimiter: str, limit: int) -> list[Row]:
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    filled = ((number, cells) for number, cells in enumerate(reader, 1) if any(map(str.strip, cells)))
    try:
        return [
            Row(number, [clean(Marked.of(cell)) for cell in cells[: limits.MAX_COLUMNS]])
            for number, cells in islice(filled, limit)
        ]
    except csv.Error as error:
        message = _(
            "The table cannot be read at line %(line)d. Look above it for an unclosed quotation mark."
        )
        raise ImportRefused(message % {"line": reader.line_num}) from error


def _read_web_page(html: str, idioms: Idioms) -> Reading:
    paragraphs, tables = read_html(html)
    if not (paragraphs or tables):
        raise _not_a_paper()
    limits.check_text_size(len(paragraphs), sum(map(len, paragraphs)))
    lines = [Line(draw_blanks(clean(content)), number) for number, content in enumerate(paragraphs, 1)]
    return _with_tables(_counted(read_paper(lines, idioms, in_paragraphs=True)), _named(tables), idioms)


def _named(tables: list[list[Row]]) -> dict[str, list[Row]]:
    return {_("Table %(number)d") % {"number": n}: rows for n, rows in enumerate(tables, 1)}


def _not_a_paper() -> ImportRefused:
    return ImportRefused(_("This is a web page or XML. Open it in Word and save it as .docx."))


def _read_pdf(data: bytes, idioms: Idioms) -> Reading:
    from .pdf import read_pdf

    lines, left_out = read_pdf(data)
    reading = read_paper(lines, idioms)
    reading.skipped += left_out
    return _counted(reading)


def _read_package(data: bytes, idioms: Idioms) -> Reading:
    try:
        lines, sheets, hidden = _unpacked(data)
    except ImportRefused:
        raise
    except _DAMAGE as error:
        message = _(
            "The file is damaged or unusual. Open it in Word, Excel or WPS and save it as .docx or .xlsx."
        )
        raise ImportRefused(message) from error
    reading = _with_tables(_counted(read_paper(lines, idioms, in_paragraphs=True)), sheets, idioms)
    reading.skipped += [Skipped(name, _("The sheet is hidden. Unhide it to import it.")) for name in hidden]
    if not (reading.drafts or reading.skipped):
        raise ImportRefused(
            _("The file holds no text. If its pages are pictures, type or paste the questions.")
        )
    return reading


def _unpacked(data: bytes) -> tuple[list[Line], dict[str, list[Row]], list[str]]:
    """The lines of a document, its tables of questions, and the names of hidden sheets."""
    with zipfile.ZipFile(BytesIO(data)) as package:
        check_package(package)
        folders = {name.replace("\\", "/").split("/")[0] for name in package.namelist()}
    if "word" in folders:
        from .word import read_word

        lines, tables = read_word(data)
        return lines, _named(tables), []
    if "xl" in folders:
        from .excel import read_workbook

        sheets, hidden = read_workbook(data)
        return [], with_sheet_of_keys(sheets), hidden
    raise ImportRefused(_("This is not a Word or Excel file. Unpack it, or save it as .docx or .xlsx."))


def _counted(reading: Reading) -> Reading:
    limits.check_problem_count(len(reading.drafts))
    return reading
