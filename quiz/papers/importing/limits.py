"""What an import refuses, and why."""

from django.utils.translation import gettext as _

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 10 * MEGABYTE
MAX_UNZIPPED_BYTES = 100 * MEGABYTE
# The XML of a Word or Excel file: its size, its tags and attributes, and how many of those are held at once.
MAX_XML_BYTES = 30 * MEGABYTE
MAX_XML_NODES = 2_000_000
MAX_XML_NODES_AT_ONCE = 300_000
# Paragraphs, rows and shared strings, empty ones included.
MAX_XML_LINES = 100_000
MAX_PAGES = 150
MAX_PROBLEMS = 2000
MAX_LINES = 60_000
MAX_CHARACTERS = 3_000_000
MAX_COLUMNS = 60
MAX_QUESTION_LENGTH = 25_000
MAX_EXPLANATION_LENGTH = 5000


class ImportRefused(ValueError):
    """Nothing could be read; the message says what to do."""


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        message = _("The file is larger than %(limit)d MB. Remove its pictures or split it.")
        raise ImportRefused(message % {"limit": MAX_FILE_BYTES // MEGABYTE})


def check_unzipped_size(size: int) -> None:
    if size > MAX_UNZIPPED_BYTES:
        message = _("The file unpacks to more than %(limit)d MB. Copy the questions into a new file.")
        raise ImportRefused(message % {"limit": MAX_UNZIPPED_BYTES // MEGABYTE})


def check_problem_count(count: int) -> None:
    if count > MAX_PROBLEMS:
        message = _("There are more than %(limit)d questions. Split them into several files.")
        raise ImportRefused(message % {"limit": MAX_PROBLEMS})


def check_text_size(lines: int, characters: int = 0) -> None:
    if lines > MAX_LINES or characters > MAX_CHARACTERS:
        message = _("There are more than %(lines)d lines or %(characters)d characters. Split the file.")
        raise ImportRefused(message % {"lines": MAX_LINES, "characters": MAX_CHARACTERS})


def check_bulk(amount: int, limit: int) -> None:
    if amount > limit:
        raise too_bulky()


def too_bulky() -> ImportRefused:
    return ImportRefused(
        _(
            "The file holds too much to read, such as many thousands of empty paragraphs or rows. "
            "Copy the questions into a new file."
        )
    )


def check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise ImportRefused(_("There are more than %(limit)d pages. Split the file.") % {"limit": MAX_PAGES})
