"""Reads exam papers and question tables into draft problems. Nothing here touches the database."""

from .drafts import Doubt, Draft, Reading, Skipped
from .files import read_file, read_text
from .limits import ImportRefused

__all__ = ["Doubt", "Draft", "ImportRefused", "Reading", "Skipped", "read_file", "read_text"]
