"""Tells the formats apart by their content, since a file's name is often wrong."""

import csv
import re
import zipfile
import zlib
from io import BytesIO, StringIO
from itertools import islice

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _
from docx.opc.exceptions import OpcError
from openpyxl.utils.exceptions import InvalidFileException

from . import limits
from .drafts import Idioms, Reading
from .excel import read_excel
from .json_lines import read_json_lines
from .limits import ImportRefused
from .marked import Marked
from .normalise import clean, text_lines
from .paper import read_paper
from .rows import Row, has_header, is_headerless_table, read_rows
from .word import read_word

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# What the zip and XML libraries raise on a damaged package. XML errors are SyntaxErrors.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError, OpcError),
    *(InvalidFileException, LookupError, ValueError, TypeError, AttributeError),
)


def read_file(data: bytes, idioms: Idioms) -> Reading:
    """Read a .docx, .xlsx, CSV, text or JSON lines file. Raises ImportRefused if it is none of them."""
    limits.check_file_size(len(data))
    if data.startswith(b"PK"):
        return _read_package(data, idioms)
    if b"%PDF-" in data[:1024]:
        raise ImportRefused(_("This is a PDF. Open it, select all the text, copy it and paste it here."))
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise ImportRefused(_("This file has a password. Save a copy without one and upload that."))
    if data.startswith((_OLD_OFFICE, b"{\\rtf")):
        raise ImportRefused(
            _("This is an old Word, Excel or WPS format. Open it and save it as .docx or .xlsx.")
        )
    decoded = from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=1.0).best()
    if decoded is None or b"\0\0\0" in data.rstrip(b"\0"):
        raise ImportRefused(
            _("This is not Word, Excel or text in UTF-8, UTF-16 or GB18030. Copy its text and paste it here.")
        )
    return read_text(str(decoded), idioms)


def read_text(text: str, idioms: Idioms) -> Reading:
    """Read a pasted paper, rows copied from a spreadsheet, CSV or JSON lines."""
    limits.check_text_size(max(text.count("\n"), text.count("\r")), len(text))
    text = text.lstrip("\ufeff")
    if not text.strip():
        raise ImportRefused(_("There is no text to read."))
    if re.match(r"(?i)\s*(<!doctype|<html|<\?xml|mime-version:)", text):
        raise ImportRefused(_("This is a web page or XML. Open it in Word and save it as .docx."))
    if re.search(r'(?m)^[ \t]*\[?[ \t]*\{\s{0,40}"', text[:5000]):
        return _counted(read_json_lines(text))
    for is_table in (has_header, is_headerless_table):
        for delimiter in ",\t;|":
            if is_table(_csv_rows(text[:30_000], delimiter, limit=30)):
                return _counted(read_rows(_csv_rows(text, delimiter), idioms))
    return _counted(read_paper(text_lines(text), idioms))


def _csv_rows(text: str, delimiter: str, limit: int | None = None) -> list[Row]:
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


def _read_package(data: bytes, idioms: Idioms) -> Reading:
    try:
        with zipfile.ZipFile(BytesIO(data)) as package:
            limits.check_unzipped_size(sum(member.file_size for member in package.infolist()))
            folders = {name.replace("\\", "/").split("/")[0] for name in package.namelist()}
        if "word" in folders:
            lines, tables = read_word(data)
            sheets = {_("Table %(number)d") % {"number": n}: rows for n, rows in enumerate(tables, 1)}
        elif "xl" in folders:
            lines, sheets = [], read_excel(data)
        else:
            raise ImportRefused(
                _("This is not a Word or Excel file. Unpack it, or save it as .docx or .xlsx.")
            )
    except ImportRefused:
        raise
    except _DAMAGE as error:
        message = _(
            "The file is damaged or unusual. Open it in Word, Excel or WPS and save it as .docx or .xlsx."
        )
        raise ImportRefused(message) from error
    reading = read_paper(lines, idioms, in_paragraphs=True)
    for name, rows in sheets.items():
        sheet = read_rows(rows, idioms, sheet=name if len(sheets) > 1 else "")
        reading.drafts += sheet.drafts
        reading.skipped += sheet.skipped
        reading.title = reading.title or sheet.title
        _counted(reading)
    if not (reading.drafts or reading.skipped):
        raise ImportRefused(
            _("The file holds no text. If its pages are pictures, type or paste the questions.")
        )
    return reading


def _counted(reading: Reading) -> Reading:
    limits.check_problem_count(len(reading.drafts))
    return reading
