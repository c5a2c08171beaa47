"""Misprints in the packaged dictionary's text, which only a reader can find.

A listed misprint that is no longer there is an error, so that a changed rule cannot undo a mending unseen.
"""

import re
from collections.abc import Mapping

from quiz.idioms.content_files import ContentError, read_files

_FIELDS = ("definition", "quotation", "example")


def mend_misprints(entries: Mapping[str, dict[str, str]], recurring: Mapping[str, str]) -> None:
    """Mend each idiom's own misprints, and then those that are wrong in any entry."""
    _mend_by_idiom(entries)
    if recurring:
        _mend_everywhere(entries, recurring)


def _mend_by_idiom(entries: Mapping[str, dict[str, str]]) -> None:
    for name, table in read_files("misprints.toml"):
        for idiom, misprints in table.items():
            entry = entries.get(idiom, {})
            for misprinted, mended in misprints.items():
                field = next((field for field in _FIELDS if misprinted in entry.get(field, "")), None)
                if field is None:
                    raise ContentError(f"{name}: {idiom}: its entry does not say {misprinted}")
                entry[field] = entry[field].replace(misprinted, mended, 1)


def _mend_everywhere(entries: Mapping[str, dict[str, str]], misprints: Mapping[str, str]) -> None:
    pattern = re.compile("|".join(map(re.escape, misprints)))
    unseen = set(misprints)

    def mend(match: re.Match[str]) -> str:
        unseen.discard(match[0])
        return misprints[match[0]]

    for entry in entries.values():
        for field in _FIELDS:
            entry[field] = pattern.sub(mend, entry[field])
    if unseen:
        raise ContentError(f"corrections.toml: no entry says {', '.join(sorted(unseen))}")
