"""Reads a skipped or misread question again, as the form that the teacher names."""

from quiz.problems.labels import LETTERS

from . import stems
from .blanks import mark_blanks
from .drafts import Draft, Idioms, Skipped
from .keys import set_key
from .marked import Marked
from .options import option_words, take_options
from .tested import find_tested

FORM_NAMES = ("cloze", "correct", "wrong", "plain", "complete", "meaning")


def read_as(part: Draft | Skipped, form: str, idioms: Idioms) -> Draft:
    """Always gives a draft. Where the source does not fit the form, the draft's faults say what it lacks."""
    if form not in FORM_NAMES:
        raise ValueError(f"form must be one of {', '.join(FORM_NAMES)}")
    body, found = take_options(Marked.of(part.source))
    options = [option.text for option in found]
    stem, rest, _keys = stems.take_stem(body)
    draft = Draft(part.where, {}, None, part.explanation, source=part.source, key_source=part.key_source)
    if form == "plain":
        draft.content = {"question": body.text.strip(), "options": options}
    elif form in ("correct", "wrong"):
        tested = [find_tested(option, idioms) for option in found]
        sentences = [{"text": t.text, "idiom": "".join(t.candidates[:1])} for t in tested]
        draft.content = {"sentences": sentences, "ask": form}
    else:
        blanks = mark_blanks(rest.text, stem)
        draft.content = {"text": blanks.text}
        if form != "cloze":
            draft.content["task"] = form
        elif options:
            words = option_words(options, idioms, blanks.count)
            draft.content["options"] = [w[0] if len(w) == 1 else w for w in words]
    key = part.key if isinstance(part, Skipped) else part.answer
    set_key(draft, LETTERS[key] if isinstance(key, int) else key)
    return draft
