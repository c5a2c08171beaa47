"""Writes problems as Word, Excel and JSON lines, in files that import back unchanged."""

from .excel import to_excel
from .json_lines import to_json_lines
from .layout import KeyedProblem
from .word import to_word

__all__ = ["KeyedProblem", "to_excel", "to_json_lines", "to_word"]
