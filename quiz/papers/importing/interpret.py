"""Decides what kind of problem a question is, if any."""

import re
from dataclasses import replace
from functools import lru_cache

from django.utils.translation import gettext as _

from . import stems
from .blanks import has_gap
from .cloze import read_cloze
from .coherence import read_coherence
from .drafts import Draft, Idioms, NotAProblem, Skipped, bounded, excerpt
from .keys import set_key
from .limits import MAX_QUESTION_LENGTH
from .marked import Marked
from .normalise import read_dots, unwrap
from .options import sentence_numbers
from .questions import Question

_COLUMN_NUMBERS = re.compile(r"\n(?:选项)?\s*①\s*②[\s③-⑩]*$")
_KEY_IN_BLANK = re.compile(r"[（(]\s*([A-J])\s*[）)]")


def interpret(question: Question, idioms: Idioms) -> Draft | Skipped:
    try:
        return _draft(question, idioms)
    except NotAProblem as reason:
        start, key = excerpt(question.stem + question.body.text), "".join(question.keys[:1])
        return Skipped(
            question.where, str(reason), start, bounded(question.source), key, "", question.explanation
        )


def _draft(question: Question, idioms: Idioms) -> Draft:
    if len(question.body) + sum(map(len, question.options)) > MAX_QUESTION_LENGTH:
        raise NotAProblem(_("It is too long to be one question."))
    question = question if question.verbatim else _with_stem(question)
    task = question.stem or ("" if question.options else re.split("[。\n]", question.body.text[:30])[0])
    if stems.is_about_something_else(task):
        raise NotAProblem(_("It does not ask about the use of idioms."))
    if stems.WANTS_SEVERAL_ANSWERS.search(task):
        raise NotAProblem(_("It takes several answers, a form that the site cannot set."))
    draft = read_coherence(question, idioms) if _judges_use(question) else read_cloze(question, idioms)
    draft.explanation = question.explanation
    draft.source = bounded(question.source)
    set_key(draft, *question.keys, from_explanation=not question.verbatim)
    return draft


def _with_stem(question: Question) -> Question:
    """The question with its instruction taken out of its body, or else taken from its heading."""
    stem, body, keys = stems.take_stem(read_dots(unwrap(question.body)))
    stem = stem or question.stem
    if question.options:
        body = body.sub(_COLUMN_NUMBERS, "")  # the heading of a table of options
        if "_" not in body.text and len(letters := _KEY_IN_BLANK.findall(body.text)) == 1:
            body, keys = body.sub(_KEY_IN_BLANK, "（ ）"), keys + letters
        if not stem and _has_sentences_as_options(question) and not has_gap(body.text):
            stem = "".join(body.text.rsplit("\n", 1)[-1].split())
    if not stem and (stems.ABOUT_IDIOMS.search(question.heading) or stems.looks_like_stem(question.heading)):
        stem = question.heading
    needs_passage = len(body) < 15 or not question.options
    passage = _mended(question.passage) if needs_passage else Marked()
    return replace(question, stem=stem, body=body, passage=passage, keys=question.keys + keys)


@lru_cache(maxsize=1)  # several questions in a row share a passage
def _mended(passage: Marked) -> Marked:
    if len(passage) > MAX_QUESTION_LENGTH:
        return Marked()
    return stems.without_passage_intro(read_dots(unwrap(passage)))


def _judges_use(question: Question) -> bool:
    stem = question.stem
    if question.options and all(sentence_numbers(option.text) for option in question.options):
        return True
    mentions_blanks = stems.ABOUT_FILLING.search(re.sub("[加画划]横线的", "", stem))
    if "填" in stem or (mentions_blanks and not re.search("[使运]用", stem)):
        return False
    if "__" in question.body.text and not question.verbatim:
        return False
    return (
        bool(question.options or "②" in question.body.text) if stem else _has_sentences_as_options(question)
    )


def _has_sentences_as_options(question: Question) -> bool:
    options = [option.text for option in question.options]
    return bool(options) and all(
        len(o) > 8 and re.search("[，。！？．]", o) and "  " not in o for o in options
    )
