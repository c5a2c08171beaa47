"""A question's running text as the projector shows it: bare, with the system's attention, or with the key."""

import re
from dataclasses import dataclass
from itertools import accumulate

from quiz.problems.feedback import build_feedback
from quiz.problems.forms import Form
from quiz.problems.models import Prediction
from quiz.problems.rows import Feedback, Row
from quiz.problems.segments import Segment, segments

# A stop, or a run too long to be one word.
_IN_PROSE = re.compile(r"[。！？]|\S{10}")


@dataclass(frozen=True)
class Line:
    label: str
    segments: list[Segment]
    # For one of several sentences, once it is judged.
    row: Row | None = None


def arrangement_of(form: Form) -> str:
    """The class in live.css that arranges this kind of question."""
    if form.blanks_are_characters:
        return "of-characters"
    if bare_lines(form)[0].label:
        return "of-sentences" if form.shape.choice_count <= 4 else ""
    return "of-prose" if any(_IN_PROSE.search(option.text) for option in form.options) else ""


def bare_lines(form: Form) -> list[Line]:
    return [Line(piece.label, piece.segments) for piece in form.body or form.options]


def system_lines(form: Form, prediction: Prediction) -> list[Line]:
    if isinstance(prediction.choice, int):
        # Its own choice stands in for the key.
        return keyed_lines(build_feedback(form.shape, prediction.choice, None, prediction))
    details = prediction.details
    firsts = accumulate((len(suggestions) for suggestions in details["top"][:-1]), initial=0)
    # Where two blanks drew attention to one word, the stronger is painted last.
    attention = sorted((word for first in firsts for word in details["attention"][first]), key=lambda w: w[2])
    return [Line("", segments(form.texts[0], attention, fills=prediction.choice))]


def keyed_lines(feedback: Feedback) -> list[Line]:
    if feedback.sentences:
        return [Line(row.label, row.segments, row) for row in feedback.sentences]
    row = feedback.first_shown
    return [Line("", row.segments)] if row and row.segments else bare_lines(feedback.form)
