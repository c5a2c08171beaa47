"""Decides what kind of problem a question is, if any.

A question is read as one of usage only where it clearly is. Any other about idioms keeps its own words.
"""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from recommender.problems import BLANK

from . import stems
from .blanks import has_gap, mark_blanks
from .cloze import read_cloze
from .coherence import read_coherence
from .drafts import Doubt, Draft, Idioms, NotAProblem, Skipped, bounded, excerpt
from .keys import as_letter, set_key
from .limits import MAX_QUESTION_LENGTH
from .marked import DOTTED, Marked
from .normalise import read_dots, unwrap
from .options import sentence_numbers
from .plain import PASSAGE_STEM, TRUE_OR_FALSE, is_about_idioms, read_plain
from .question_parts import with_stem
from .questions import Question
from .recall import is_gapped_words, read_completion, read_meanings, read_pinyin, read_relatives
from .tested import idioms_in
from .unusual import unusual
from .word_banks import with_bank_words
from .written_keys import single_keys

_VERDICT = re.compile(r"(?:使用|运用|用得)(?:有误|正确|错误|不?恰当|不当|得当)|应[改换]|改[为成]")
_RETELLS_PASSAGE = re.compile("(?:这[个则]故事|这则寓言|[短本上]文|文中|[文语]段|这段话).*成语")
# An analogy, a note that reverses the task, and a word or sentence with only the answer brackets after it.
_NO_CLOZE = re.compile(
    r"对于.*相当于|不[能可宜]填|^(?:[^\W_]{4}|(?:(?!  )[^_□▲（(①-⑩])+[。？！])\s*[（(]\s*[）)]$"
)
_ASKS_WHAT_FITS = re.compile("恰当|合适|适合|贴切|准确|选择?[成词]语|(?i:idiom|blank)")
_RELATION = re.compile("([近反同])义|意思相([近反同])")
_MENTIONS_PASSAGE = re.compile(
    r"这[个则](?:故事|寓言|成语)|文[中段]|[上选本短原]文|材料|资料|后记|前言|语段|段[中落文]|这段|第.{1,2}段"
)


def interpret(question: Question, idioms: Idioms) -> Draft | Skipped:
    try:
        draft = _draft(question, idioms)
    except NotAProblem as reason:
        start = excerpt(question.stem + question.body.text)
        key, key_source = "".join(question.keys[:1]), "".join(question.key_sources[:1])
        source = bounded(question.source)
        return Skipped(question.where, str(reason), start, source, key, key_source, question.explanation)
    if not question.verbatim:
        draft.reading_doubts += unusual(draft)
    elif not question.form and _may_be_a_cloze(draft, idioms):
        message = _("It has a blank but no instruction. If it is a cloze, change its form.")
        draft.reading_doubts.append(Doubt("form_unclear", message))
    return draft


def count_keys(question: Question, idioms: Idioms) -> int:
    """One, or as many as there are blanks to write in."""
    if question.options:
        return 1
    outcome = interpret(replace(question, keys=[], title="成语"), idioms)
    return max(1, outcome.content.get("text", "").count(BLANK)) if isinstance(outcome, Draft) else 1


def draws_on_passage(question: Question, passage: Marked, is_named: bool = False) -> bool:
    """Whether a question needs the text above it. `is_named`: that text gives the question's number."""
    text = question.body.text
    if not passage or question.verbatim or len(text) > MAX_QUESTION_LENGTH:
        return False
    stem, rest, _keys = stems.take_stem(read_dots(unwrap(question.body)), bool(question.options))
    has_no_context = is_named and not stem and "，" not in text
    if (_RETELLS_PASSAGE.search(text) or has_no_context) and not has_gap(passage.text):
        return True
    if (has_gap(rest.text) and not stems.asks_in_own_words(rest.text)) or len(rest) > 100:
        return False
    quoted = re.findall("“([^”]+)”", text)
    if _MENTIONS_PASSAGE.search(text) or any(len(word) > 3 and word in passage.text for word in quoted):
        return True
    if question.has_sentences_as_options and stems.asks_about_use(stem):
        return False
    words = [option.text.strip() for option in question.options] + quoted
    in_passage = sum(word in passage.text for word in words)
    fills = stems.ABOUT_FILLING.search(stem or text) or (not rest and not stem)
    return bool(fills or re.search("加点|[画划]线|[①-⑩]", stem) or in_passage * 2 > len(words))


def _draft(question: Question, idioms: Idioms) -> Draft:
    if len(question.body) + sum(map(len, question.options)) > MAX_QUESTION_LENGTH:
        raise NotAProblem(_("It is too long to be one question."))
    asked = question.body
    if not question.verbatim:
        question, asked = with_stem(question, idioms)
    draft = _read_as_named(question, asked, idioms) or _read(question, asked, idioms)
    draft.explanation, draft.source = question.explanation, bounded(question.source)
    keys = [with_bank_words(key, question.bank) for key in question.keys]
    keys = [as_letter(key) for key in keys] if question.options_are_numbered else keys
    set_key(draft, *keys, from_explanation=not question.verbatim, idioms=idioms, bank=question.bank)
    draft.key_source = draft.key_source or "; ".join(question.key_sources[:3])
    return draft


def _read_as_named(question: Question, asked: Marked, idioms: Idioms) -> Draft | None:
    form = question.form or (_form_in_our_file(question) if question.verbatim else "")
    if form == "plain":
        return read_plain(question, asked)
    if form == "complete":
        return read_completion(question)
    if form == "meaning":
        return read_meanings(question)
    if form == "cloze":
        return read_cloze(question, idioms)
    return read_coherence(question, idioms) if form else None


def _form_in_our_file(question: Question) -> str:
    stem, options = question.stem, question.options
    if not options and stems.ASKS_TO_COMPLETE.search(stem):
        return "complete"
    if not options and stems.ASKS_BY_MEANING.search(stem):
        return "meaning"
    if stem == PASSAGE_STEM and options:
        return "plain"
    is_dotted = any(text.spans(DOTTED) for text in [question.body, *options])
    if (is_dotted and stems.asks_about_use(stem)) or stem.startswith("下列各句中加点成语的使用，"):
        return stems.what_is_asked(stem) or "correct"
    return "cloze" if not options or (question.body and "填" in stem) else "plain"


def _may_be_a_cloze(draft: Draft, idioms: Idioms) -> bool:
    """Typed over our template, a cloze without an instruction has its sentence in the stem's place."""
    asked = draft.content.get("question", "")
    offers_idioms = bool(asked) and all(option in idioms for option in draft.content["options"])
    return offers_idioms and BLANK in asked and not stems.asks_in_own_words(asked)


def _read(question: Question, asked: Marked, idioms: Idioms) -> Draft:
    if not question.options:
        return _read_without_options(question, asked, idioms)
    if stems.WANTS_SEVERAL_ANSWERS.search(question.stem + question.heading + asked.text[:8]):
        raise NotAProblem(_("It takes several answers, a form that the site cannot set."))
    reason = NotAProblem(_("It does not ask about idioms."))
    try:
        if _judges_use(question):
            return read_coherence(question, idioms)
        if _fills_blanks(question):
            return read_cloze(question, idioms)
    except NotAProblem as refusal:
        reason = refusal
    if is_about_idioms(question, asked.text or question.stem, idioms):
        return read_plain(question, asked)
    raise reason


def _read_without_options(question: Question, asked: Marked, idioms: Idioms) -> Draft:
    text, stem = question.body.text, question.stem
    instruction = stem or question.title
    if is_gapped_words(text, bool(stems.ASKS_TO_COMPLETE.search(instruction))):
        return read_completion(question)
    has_verdict = any(key.strip() in (*TRUE_OR_FALSE, "√", "×") for key in question.keys)
    is_judged = has_verdict or stems.ASKS_TRUE_OR_FALSE.search(stem + question.heading)
    if is_judged and "\n" not in text and idioms_in(text, idioms):
        heading = question.heading if asked.text == text else stem
        return read_plain(replace(question, heading=heading), question.body)
    keys = [word for key in question.keys for word in single_keys(key)]
    wants_idiom = (
        any(word in idioms for word in keys) if keys else stems.ABOUT_IDIOMS.search(text + instruction)
    )
    if stems.HAS_MANY_ANSWERS.search(stem or text[:40]):
        raise NotAProblem(_("It has no fixed answer that the site could mark."))
    if "拼音" in instruction and (draft := read_pinyin(question)) and wants_idiom:
        return draft
    if has_gap(text) and not re.search(r"[^\W_]", text) and not has_gap(question.passage.text):
        question = replace(question, body=asked)  # the instruction is all that it asks
    if text and stems.ASKS_BY_MEANING.search(instruction):
        return read_meanings(question)
    if (relation := _RELATION.search(stem)) and wants_idiom:
        return read_relatives(question, f"{relation[1] or relation[2]}义")
    if wants_idiom and has_gap(text) and question.passage and not has_gap(question.passage.text):
        return read_meanings(replace(question, body=Marked.join([question.passage, question.body], "\n")))
    describes = stems.DESCRIBES_AN_IDIOM.search(text) or stems.DESCRIBES_AN_IDIOM.search(asked.text)
    if (wants_idiom or question.bank) and describes and text[:4] not in idioms:
        return read_meanings(replace(question, body=question.body if has_gap(text) else asked))
    task = stem or re.split("[。\n]", text[:30])[0]
    if (stems.is_about_something_else(task) and not (wants_idiom and not stem)) or stems.ASKS_A_FACT.search(
        text
    ):
        if stems.ABOUT_IDIOMS.search(task):
            raise NotAProblem(_("It is about idioms, but in a form that the site cannot set."))
        raise NotAProblem(_("It has no options and does not ask for an idiom."))
    if "②" in text + question.passage.text and not has_gap(text) and stems.asks_about_use(stem):
        return read_coherence(question, idioms)
    return read_cloze(question, idioms)


def _judges_use(question: Question) -> bool:
    stem, options = question.stem, [option.text for option in question.options]
    if sum(bool(_VERDICT.search(option)) for option in options) * 2 > len(options):
        return False
    if any(re.match("(?:以上|上述).{0,4}[都均全]", option) for option in options):
        return False
    if re.search("填|有几|几[项个处句]|共有|个数|数量", stem or question.body.text[:30]) or re.search(
        "__|▲|□□", question.body.text
    ):
        return False
    if stem:
        return stems.asks_about_use(stem)
    return all(map(sentence_numbers, options)) or (not question.body and question.has_sentences_as_options)


def _fills_blanks(question: Question) -> bool:
    stem, text = question.stem, question.body.text
    if stems.what_is_asked(stem) == "wrong" or all(sentence_numbers(o.text) for o in question.options):
        return False
    if is_gapped_words(text) or stems.ASKS_BY_MEANING.search(stem) or _NO_CLOZE.search(text):
        return False
    if re.search("填|横线处|空[格缺白]|括号[内里中处]|□", stem):
        return not stems.is_about_something_else(stem) or bool(re.search("填入|填在|应填", stem))
    if stem and stem != question.heading and not _ASKS_WHAT_FITS.search(stem):
        return False
    if question.passage and not has_gap(question.passage.text):
        return False  # the answer depends on the passage, which a cloze would lose
    fills_each = 1 < mark_blanks(text, stem).count == len(question.options[0].text.split())
    return has_gap(text) and (fills_each or not stems.asks_in_own_words(text))
