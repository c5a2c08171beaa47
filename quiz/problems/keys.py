"""Keys, choices and marking."""

import unicodedata

from quiz.idioms.queries import usual_spellings
from quiz.idioms.script import to_simplified, to_traditional
from recommender.problems import Problem as Shape

# An option's index; or, where idioms are written in, the accepted idioms of each blank.
Key = int | list[list[str]]
# An option's index, or the idiom written in each blank.
Choice = int | list[str]


def key_fits(shape: Shape, key: object) -> bool:
    if shape.choice_count:
        return type(key) is int and 0 <= key < shape.choice_count
    return (
        isinstance(key, list)
        and len(key) == getattr(shape, "blanks", 0)
        and all(isinstance(a, list) and a and all(isinstance(i, str) and i for i in a) for a in key)
    )


def is_correct(key: Key, choice: Choice | None) -> bool:
    if isinstance(key, int) or not isinstance(choice, list):
        return key == choice
    return len(key) == len(choice) and all(map(is_accepted, key, choice))


def is_accepted(accepted: list[str], typed: str) -> bool:
    """Whether `typed` is one of the idioms, in either script or as a variant spelling."""
    # Some traditional forms do not convert back (著 is also a simplified character), so compare both ways.
    written = {plain_characters(typed), comparable(typed)}
    forms = {comparable(idiom) for idiom in accepted}
    if written & (forms | {to_traditional(form) for form in forms}):
        return True
    usual = usual_spellings(written | forms)
    return bool({usual.get(text, text) for text in written} & {usual.get(form, form) for form in forms})


def plain_characters(text: str) -> str:
    """The text without spaces, punctuation or compatibility forms."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def comparable(text: str) -> str:
    return to_simplified(plain_characters(text))
