"""Writing users' text into a spreadsheet."""

import re
from typing import Any

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Excel reads _x0041_ in a cell as the letter A.
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def write_text(cell: Any, text: str) -> None:
    """It stays text, even if it starts with = or is all digits."""
    cell.value = _LOOKS_ESCAPED.sub("_x005F_", _NOT_XML.sub("", text))
    cell.data_type = "s"
