"""Reads exam papers and question tables into draft problems. Nothing here touches the database."""

from .drafts import Doubt, Draft, Reading, Skipped
from .files import read_file, read_text
from .limits import ImportRefused
from .named_form import FORM_NAMES, read_as

__all__ = [
    "FORM_NAMES",
    "Doubt",
    "Draft",
    "ImportRefused",
    "Reading",
    "Skipped",
    "read_as",
    "read_file",
    "read_text",
]
