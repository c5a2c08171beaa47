"""Putting a question to someone, and reading their reply. Nothing here knows the key."""

from string import ascii_uppercase

from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _

from quiz.problems.keys import Choice, plain_characters
from recommender.problems import Cloze, Coherence
from recommender.problems import Problem as Shape

CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩"
MAX_TYPED_LENGTH = 60


def prompt(shape: Shape) -> str:
    if isinstance(shape, Cloze):
        if not shape.options:
            return _("Write in an idiom that fits.")
        return _("Which idiom fits the blank?") if shape.blanks == 1 else _("Which idioms fit the blanks?")
    if shape.options and shape.ask == "correct":
        return _("Which sentences all use their idiom correctly?")
    if shape.options:
        return _("Which sentences all use their idiom wrongly?")
    if shape.ask == "correct":
        return _("Which sentence uses its idiom correctly?")
    return _("Which sentence uses its idiom wrongly?")


def letter(index: int) -> str:
    return ascii_uppercase[index]


def option_text(shape: Shape, index: int) -> str:
    if isinstance(shape, Coherence) and shape.options:
        return "".join(CIRCLED[sentence] for sentence in shape.options[index])
    return shape.sentences[index].idiom if isinstance(shape, Coherence) else "　".join(shape.options[index])


def choice_text(shape: Shape, choice: Choice) -> str:
    return option_text(shape, choice) if isinstance(choice, int) else "　".join(choice)


def read_choice(shape: Shape, data: QueryDict) -> Choice:
    """The choice that the question's form sent."""
    if shape.choice_count:
        if data.get("choice") not in [str(index) for index in range(shape.choice_count)]:
            raise ValidationError(_("Choose one of the options."))
        return int(str(data["choice"]))
    assert isinstance(shape, Cloze)
    typed = [text.strip() for text in data.getlist("typed")]
    if len(typed) != shape.blanks:
        raise ValidationError(_("Write an idiom for each blank."))
    if any(len(text) > MAX_TYPED_LENGTH for text in typed):
        raise ValidationError(_("An answer has at most %(limit)d characters.") % {"limit": MAX_TYPED_LENGTH})
    if "give_up" in data:
        return [""] * shape.blanks
    written = [plain_characters(text) for text in typed]
    if any(text.isascii() for text in written):
        raise ValidationError(_("Write the idiom in Chinese characters."))
    return written
