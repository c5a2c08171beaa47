"""Brings together a question that a table spreads over several rows or sheets."""

from dataclasses import replace
from itertools import zip_longest

from .marked import Marked
from .options import opening_label
from .row_headers import TITLE_ROWS, Row, column_named, columns_of


def whole_rows(rows: list[Row]) -> list[Row]:
    """One row for a header that takes two, and for a question that takes one for each option."""
    whole: list[Row] = []
    columns: list[str] = []
    for row in rows:
        filled = {name: text for name, text in zip(columns, row.texts, strict=False) if text}
        is_under_header = bool(whole and columns_of(whole[-1]))
        if header := columns_of(row):
            columns = header
            whole.append(row)
        elif is_under_header and "body" not in filled and {"A", "B"} <= set(map(column_named, row.texts)):
            titles = zip_longest(whole[-1].cells, row.cells, fillvalue=Marked())
            whole[-1] = replace(whole[-1], cells=[lower or upper for upper, lower in titles])
            columns = columns_of(whole[-1]) or columns
        elif not is_under_header and _holds_further_options(filled):
            pairs = zip_longest(whole[-1].cells, row.cells, fillvalue=Marked())
            whole[-1] = replace(whole[-1], cells=[Marked.join(filter(None, pair), "\n") for pair in pairs])
        else:
            whole.append(_with_shared_cells(row, whole[-1], columns) if columns and row.merged else row)
    return whole


def _holds_further_options(filled: dict[str, str]) -> bool:
    is_new = filled.keys() & {"number", "body", "passage", "key"}
    return "options" in filled and not is_new and opening_label(filled["options"]) != "A"


def _with_shared_cells(row: Row, above: Row, columns: list[str]) -> Row:
    """Questions may share a merged passage, stem or type. A key is never passed on."""
    shared = {n for n, name in enumerate(columns) if n in row.merged and name in ("passage", "body", "kind")}
    pairs = enumerate(zip_longest(above.cells, row.cells, fillvalue=Marked()))
    return replace(row, cells=[upper if n in shared and not own else own for n, (upper, own) in pairs])


def with_sheet_of_keys(sheets: dict[str, list[Row]]) -> dict[str, list[Row]]:
    """Join a sheet of numbers and keys to the sheet of questions, if their numbers are the very same."""
    tables = {name: _numbered(rows) for name, rows in sheets.items()}
    keyless = [name for name, (titles, _rows) in tables.items() if "body" in titles and "key" not in titles]
    lists = [name for name, (titles, _rows) in tables.items() if "key" in titles and "body" not in titles]
    if len(keyless) != 1 or len(lists) != 1:
        return sheets
    (titles, questions), (key_titles, keys) = tables[keyless[0]], tables[lists[0]]
    numbers = [row.texts[titles.index("number") :][:1] for row in questions[1:]]
    key_numbers = [row.texts[key_titles.index("number") :][:1] for row in keys[1:]]
    if numbers != key_numbers or not all(map(any, numbers)):
        return sheets
    width = max(len(row.cells) for row in questions)
    joined = [
        replace(row, cells=[*row.cells, *[Marked()] * (width - len(row.cells)), *key.cells])
        for row, key in zip(questions, keys, strict=True)
    ]
    rest = {name: rows for name, rows in sheets.items() if name != lists[0]}
    return rest | {keyless[0]: sheets[keyless[0]][: -len(joined)] + joined}


def _numbered(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The columns of a table that has one for numbers, and its rows from the header on."""
    for index, row in enumerate(rows[:TITLE_ROWS]):
        if "number" in (names := [column_named(text) for text in row.texts]):
            return names, rows[index:]
    return [], []
