"""Why a problem's key is right and its rivals are wrong, in the form that is stored with it."""

from typing import NotRequired, TypedDict

from django.db import models
from django.utils.translation import gettext_lazy as _


class Trap(models.TextChoices):
    """Why a rival fails."""

    EMPHASIS = "emphasis", _("Different emphasis")
    DEGREE = "degree", _("Wrong degree")
    OBJECT = "object", _("Wrong subject")
    CONNOTATION = "connotation", _("Wrong praise or blame")
    COLLOCATION = "collocation", _("Wrong collocation")
    LITERAL = "literal", _("Taken literally")
    MEANING = "meaning", _("Different meaning")


class Rival(TypedDict):
    trap: str
    zh: str
    en: str


class Reason(TypedDict):
    """A problem has one for each blank or sentence."""

    # Where the words that decide the answer start and end in the text.
    clue: list[int]
    # Why the key fits the blank, or why the sentence is right or wrong.
    zh: str
    en: str
    # The other words offered for the blank: those that fail, and those that would do here too.
    rivals: NotRequired[dict[str, Rival]]
    fits: NotRequired[list[str]]
    # The `MisuseKind` of a wrong sentence.
    misuse: NotRequired[str]
