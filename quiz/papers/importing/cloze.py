"""Reads a question whose blanks are to be filled with idioms."""

import re

from django.utils.translation import gettext as _

from recommender.problems import BLANK

from . import stems
from .blanks import DRAWN_GAP, Blanks, even_out_blanks, has_gap, mark_blanks
from .drafts import Doubt, Draft, Idioms, NotAProblem
from .marked import PICTURE, Marked
from .normalise import tidy
from .options import option_words
from .questions import Question
from .written_keys import written_idioms

_LONGEST_WORD = 8


def read_cloze(question: Question, idioms: Idioms) -> Draft:
    source = question.body.text
    if not has_gap(source) and question.passage and (len(source) < 15 or has_gap(question.passage.text)):
        source = question.passage.text
    if quoted := re.fullmatch("「([^「」]*)」", source):
        source = quoted[1]
    found = source.count(BLANK) if question.verbatim else mark_blanks(source, question.stem).count
    options = _options(question, idioms, found)
    if question.verbatim:
        blanks = Blanks(
            even_out_blanks(source, len(options[0]) if options else _blanks_in_key(question)).strip()
        )
    else:
        blanks = mark_blanks(source, question.stem, len(options[0]) if options else None)
        if options and not question.form:
            _check_options(question, options, blanks, idioms)
        elif not question.form:
            _check_write_in(question, blanks, idioms)
    draft = Draft(
        question.where, {"text": blanks.text if question.verbatim else tidy(Marked.of(blanks.text)).text}
    )
    if options:
        draft.content["options"] = [words[0] if len(words) == 1 else words for words in options]
    if blanks.uncertain:
        draft.reading_doubts.append(
            Doubt("blank_guessed", _("Spaces were read as blanks. Check their places."))
        )
    if PICTURE in source or any(PICTURE in option.text for option in question.options):
        draft.reading_doubts.append(picture_doubt())
    return draft


def picture_doubt() -> Doubt:
    return Doubt("picture", _("A picture in the text was left out. It may have stood for a character."))


def _options(question: Question, idioms: Idioms, blanks: int) -> list[list[str]]:
    texts = [option.text for option in question.options]
    as_we_write = [re.split(r"\s{2,}", text.strip()) for text in texts]
    if not texts or (question.verbatim and all(len(words) == blanks for words in as_we_write)):
        return as_we_write
    return option_words(texts, idioms, blanks)


def _check_options(question: Question, options: list[list[str]], blanks: Blanks, idioms: Idioms) -> None:
    words = [word for option in options for word in option]
    known = sum(word in idioms for word in words)
    says_idioms = stems.ABOUT_IDIOMS.search(question.stem)
    if not blanks.count and not stems.ABOUT_FILLING.search(question.stem):
        raise NotAProblem(_("It has no blank to fill and does not ask about the use of idioms."))
    is_prose = sum(len(word) > _LONGEST_WORD and word not in idioms for word in words) * 4 >= len(words)
    is_prose = is_prose or bool(
        re.search("语句|句子", question.stem) and not re.search("[成词]语", question.stem) and not known
    )
    columns = [column for column in zip(*options, strict=False) if all(len(word) == 4 for word in column)]
    if is_prose or not (says_idioms or known >= 2 or (known and columns)):
        raise NotAProblem(_("Its options are not idioms."))


def _check_write_in(question: Question, blanks: Blanks, idioms: Idioms) -> None:
    keys = [
        word
        for key in question.keys
        for words in written_idioms(key, blanks.count or 1, idioms)
        for word in words
    ]
    asks_for_idioms = stems.ABOUT_IDIOMS.search(question.stem or question.body.text[:40] + question.title)
    key_is_idioms = sum(word in idioms for word in keys) * 2 > len(keys)
    # Without an instruction, a list of idioms in columns has wide spaces too.
    is_exercise = question.stem or keys or DRAWN_GAP.search(question.body.text)
    if not ((asks_for_idioms and is_exercise) or key_is_idioms or question.bank):
        raise NotAProblem(_("It has no options and does not ask for an idiom."))
    if not blanks.count and not stems.ABOUT_FILLING.search(question.stem):
        raise NotAProblem(_("It has neither options nor a blank."))


def _blanks_in_key(question: Question) -> int | None:
    return len(re.findall("[①-⑩]", question.keys[0])) if question.keys else None
