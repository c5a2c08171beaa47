"""Reads an .xlsx into rows, keeping underline and bold inside a cell."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils.cell import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser

from .limits import MAX_COLUMNS, check_text_size
from .marked import BOLD, UNDERLINED, Marked
from .normalise import clean, draw_blanks
from .row_headers import Row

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
                merges: dict[str, int] = {}
                for number, values in () if sheet.title in hidden else _filled_rows(sheet, merges):
                    lines += 1
                    cells = [_EMPTY] * max(values)
                    for column, value in values.items():
                        # Cell by cell, since one long string may be shared by all of them.
                        characters += len(str(value))
                        check_text_size(lines, characters)
                        cells[column - 1] = draw_blanks(clean(_content(value)))
                    sheets.setdefault(sheet.title, []).append(Row(number, cells))
                if merges and sheet.title in sheets:
                    sheets[sheet.title] = list(_with_merges(sheets[sheet.title], merges))
    return sheets, hidden


def _filled_rows(sheet: Any, merges: dict[str, int]) -> Iterator[tuple[int, dict[int, object]]]:
    """After the rows, `merges` has the last row of each merged range, by its first cell."""
    # A read-only sheet's own rows lose the formatting of inline strings, and count out every empty row.
    with sheet._get_source() as source:
        parser = WorkSheetParser(source, sheet._shared_strings, data_only=True, rich_text=True)
        for number, cells in parser.parse():
            filled = (cell for cell in cells if cell["value"] is not None and cell["column"] <= MAX_COLUMNS)
            if values := {cell["column"]: cell["value"] for cell in filled}:
                yield number, values
    for cells in parser.merged_cells.mergeCell if parser.merged_cells else ():
        merges[cells.coord.partition(":")[0]] = cells.max_row


def _with_merges(rows: list[Row], merges: dict[str, int]) -> Iterator[Row]:
    last_rows: dict[int, int] = {}
    for row in rows:
        yield replace(row, merged=frozenset(index for index, last in last_rows.items() if row.number <= last))
        for index in range(len(row.cells)):
            if last := merges.get(f"{get_column_letter(index + 1)}{row.number}"):
                last_rows[index] = last


def _content(value: object) -> Marked:
    if isinstance(value, CellRichText):
        return Marked.join(map(_content, value))
    if isinstance(value, TextBlock):
        underlined = value.font.u not in (None, "none")
        return Marked.of(unescape(value.text), UNDERLINED * underlined | BOLD * bool(value.font.b))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return Marked.of(unescape(str(value)))
