"""Decides what kind of problem a question is, if any."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from . import stems
from .cloze import read_cloze
from .coherence import read_coherence
from .drafts import Draft, Idioms, NotAProblem, Skipped, excerpt
from .keys import set_key
from .limits import MAX_QUESTION_LENGTH
from .marked import Marked
from .normalise import read_dots, unwrap
from .options import sentence_numbers
from .questions import Question

_COLUMN_NUMBERS = re.compile(r"\n(?:选项)?\s*①\s*②[\s③-⑩]*$")


def interpret(question: Question, idioms: Idioms) -> Draft | Skipped:
    try:
        return _draft(question, idioms)
    except NotAProblem as reason:
        return Skipped(question.where, str(reason), excerpt(question.stem + question.body.text))


def _draft(question: Question, idioms: Idioms) -> Draft:
    if len(question.body) + sum(map(len, question.options)) > MAX_QUESTION_LENGTH:
        raise NotAProblem(_("It is too long to be one question."))
    question = _with_stem(question)
    stem = question.stem or ("" if question.options else re.split("[。\n]", question.body.text[:30])[0])
    if stems.OTHER_TOPIC.search(stem) and not re.search(
        "填[入上写在].*[成词]语|成语.{0,4}[使运]用|[使运]用.{0,4}成语", stem
    ):
        raise NotAProblem(_("It does not ask about the use of idioms."))
    draft = read_coherence(question, idioms) if _judges_use(question) else read_cloze(question, idioms)
    draft.explanation = question.explanation
    set_key(draft, *question.keys)
    return draft


def _with_stem(question: Question) -> Question:
    """The question with its instruction taken out of its body, or else taken from its heading."""
    if question.verbatim:
        return question
    stem, body, keys = stems.take_stem(read_dots(unwrap(question.body)))
    stem = stem or question.stem
    if not stem and (stems.ABOUT_IDIOMS.search(question.heading) or stems.looks_like_stem(question.heading)):
        stem = question.heading
    if question.options:  # the heading of a table of options
        body = body.sub(_COLUMN_NUMBERS, "")
    passage = Marked()
    if len(question.passage) <= MAX_QUESTION_LENGTH and (len(body) < 15 or not question.options):
        passage = stems.without_passage_intro(read_dots(unwrap(question.passage)))
    return replace(question, stem=stem, body=body, passage=passage, keys=question.keys + keys)


def _judges_use(question: Question) -> bool:
    options = [option.text for option in question.options]
    if options and all(map(sentence_numbers, options)):
        return True
    if stems.ABOUT_FILLING.search(re.sub("[加画划]横线的", "", question.stem)) and not re.search(
        "[使运]用", question.stem
    ):
        return False
    if "__" in question.body.text and not question.verbatim:
        return False
    if question.stem:
        return bool(options or "②" in question.body.text) and not re.search("填", question.stem)
    return bool(options) and min(map(len, options)) > 8 and not any("  " in option for option in options)
