"""The forms of question. To add one, write its module and its template, and list it here."""

from collections.abc import Mapping
from typing import Any

from recommender.problems import ProblemError

from .base import Form, Piece, Shape
from .cloze import ClozeForm
from .coherence import CoherenceForm
from .plain import PlainForm
from .recall import RecallForm
from .write_in import WriteInForm

__all__ = ["Form", "Piece", "Shape", "draft_form", "form_of", "parse_shape"]

# The first that claims a problem's JSON has it.
FORMS: tuple[type[Form], ...] = (CoherenceForm, PlainForm, RecallForm, WriteInForm, ClozeForm)


def parse_shape(data: object) -> Shape:
    """Read a problem from its JSON. Other fields, the key among them, are left behind."""
    if not isinstance(data, Mapping):
        raise ProblemError("a problem must be a JSON object")
    return _form_for(data).parse(data)


def form_of(shape: Shape) -> Form:
    return _form_for(shape.to_json())(shape)


def draft_form(content: Mapping[str, Any]) -> Form:
    """For an imported problem, which is shown even if it is not whole."""
    form = _form_for(content)
    return form(form.unchecked(content))


def _form_for(data: Mapping[str, Any]) -> type[Form]:
    for form in FORMS:
        if form.claims(data):
            return form
    raise ProblemError('a problem needs "text" (cloze), "sentences" (coherence) or "question"')
