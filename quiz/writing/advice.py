"""Idioms for a writer's blank."""

from quiz.compatibility.finder import names_moved_from
from quiz.idioms.queries import entries_for
from quiz.idioms.script import keeping_offsets, to_simplified, to_traditional
from quiz.problems.rows import Row
from quiz.problems.segments import segments, strongest_words
from quiz.system.client import system
from quiz.writing.text import BLANK_MARK, as_typed, replacement
from recommender.problems import Cloze

__getattr__ = names_moved_from(__name__)


def suggest(text: str) -> list[Row]:
    """Ten idioms for the text's one blank."""
    _version, [prediction] = system.predict([Cloze(keeping_offsets(to_simplified, text))])
    entries = entries_for(suggestion["idiom"] for suggestion in prediction.top[0])
    return [
        Row(
            str(rank),
            suggestion["idiom"],
            [entries.get(suggestion["idiom"], suggestion["idiom"])],
            suggestion["probability"],
            segments=segments(text, attention, fills=[suggestion["idiom"]]),
            strongest=strongest_words(text, attention),
        )
        for rank, (suggestion, attention) in enumerate(
            zip(prediction.top[0], prediction.attention, strict=True), 1
        )
    ]


def fillings(text: str, rows: list[Row]) -> list[str]:
    """For each suggestion, the `replacement` of the blank as the writer marked it, in the writer's script."""
    text = as_typed(text)
    [blank] = BLANK_MARK.finditer(text)
    in_script = to_traditional if to_simplified(text) != text else str
    return [replacement(blank.start(), in_script(row.text), blank[0]) for row in rows]
