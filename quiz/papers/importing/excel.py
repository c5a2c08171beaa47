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

_EMPTY = Marked()


def read_excel(data: bytes) -> dict[str, list[Row]]:
    """The filled rows of each visible sheet that has any."""
    return read_workbook(data)[0]


def read_workbook(data: bytes) -> tuple[dict[str, list[Row]], list[str]]:
    """Like `read_excel`, with the names of the hidden sheets."""
    sheets: dict[str, list[Row]] = {}
    lines = characters = 0
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not use
        workbook = openpyxl.load_workbook(
            BytesIO(data), read_only=True, data_only=True, rich_text=True, keep_links=False
        )
        with closing(workbook):
            hidden = [sheet.title for sheet in workbook.worksheets if sheet.sheet_state != "visible"]
            for sheet in workbook.worksheets:
                for number, values in () if sheet.title in hidden else _filled_rows(sheet):
                    lines += 1
                    cells = [_EMPTY] * max(values)
                    for column, value in values.items():
                        # Cell by cell, since one long string may be shared by all of them.
                        characters += len(str(value))
                        check_text_size(lines, characters)
                        cells[column - 1] = draw_blanks(clean(_content(value)))
                    sheets.setdefault(sheet.title, []).append(Row(number, cells))
    return sheets, hidden


def _filled_rows(sheet: Any) -> Iterator[tuple[int, dict[int, object]]]:
    # A read-only sheet's own rows lose the formatting of inline strings, and count out every empty row.
    with sheet._get_source() as source:
        parser = WorkSheetParser(source, sheet._shared_strings, data_only=True, rich_text=True)
        for number, cells in parser.parse():
            filled = (cell for cell in cells if cell["value"] is not None and cell["column"] <= MAX_COLUMNS)
            if values := {cell["column"]: cell["value"] for cell in filled}:
                yield number, values


def _content(value: object) -> Marked:
    if isinstance(value, CellRichText):
        return Marked.join(map(_content, value))
    if isinstance(value, TextBlock):
        underlined = value.font.u not in (None, "none")
        return Marked.of(unescape(value.text), UNDERLINED * underlined | BOLD * bool(value.font.b))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return Marked.of(unescape(str(value)))
