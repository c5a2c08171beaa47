"""Misprints in the packaged dictionary's text, which only a reader can find."""

from collections.abc import Mapping

from quiz.idioms.content_files import ContentError, read_files

_FIELDS = ("definition", "quotation", "example")


def mend_misprints(entries: Mapping[str, dict[str, str]]) -> None:
    """A misprint that is no longer there is an error, so that a changed rule cannot undo a mending unseen."""
    for name, table in read_files("misprints/*.toml"):
        for idiom, misprints in table.items():
            entry = entries.get(idiom, {})
            for misprinted, mended in misprints.items():
                field = next((field for field in _FIELDS if misprinted in entry.get(field, "")), None)
                if field is None:
                    raise ContentError(f"{name}: {idiom}: its entry does not say {misprinted}")
                entry[field] = entry[field].replace(misprinted, mended, 1)
