"""Reads an .xlsx into rows, keeping underline and bold inside a cell."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser

from .limits import MAX_COLUMNS, check_text_size
from .marked import BOLD, UNDERLINED, Marked
from .normalise import clean, draw_blanks
from .rows import Row


def read_excel(data: bytes) -> dict[str, list[Row]]:
    """The filled rows of each sheet that has any."""
    sheets: dict[str, list[Row]] = {}
    lines = characters = 0
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not use
        workbook = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True, rich_text=True)
        with closing(workbook):
            for sheet in workbook.worksheets:
                for number, cells in _filled_rows(sheet):
                    lines, characters = lines + 1, characters + sum(map(len, cells))
                    check_text_size(lines, characters)
                    row = Row(number, [draw_blanks(clean(cell)) for cell in cells])
                    sheets.setdefault(sheet.title, []).append(row)
    return sheets


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[Marked]]]:
    # A read-only sheet's own rows lose the formatting of inline strings, and count out every empty row.
    with sheet._get_source() as source:
        parser = WorkSheetParser(source, sheet._shared_strings, data_only=True, rich_text=True)
        for number, cells in parser.parse():
            values = {cell["column"]: cell["value"] for cell in cells if cell["value"] is not None}
            if values:
                yield number, [_content(values.get(n + 1)) for n in range(min(max(values), MAX_COLUMNS))]


def _content(value: object) -> Marked:
    if isinstance(value, CellRichText):
        return Marked.join(map(_content, value))
    if isinstance(value, TextBlock):
        underlined = value.font.u not in (None, "none")
        return Marked.of(unescape(value.text), UNDERLINED * underlined | BOLD * bool(value.font.b))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return Marked.of("" if value is None else unescape(str(value)))
