"""Reads a question that asks which sentences use their idiom correctly, or wrongly."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from quiz.problems.labels import CIRCLED, LETTERS

from . import stems
from .blanks import OTHER_GAP
from .cloze import picture_doubt
from .drafts import Doubt, Draft, Idioms, NotAProblem
from .marked import DOTTED, PICTURE, UNDERLINED, Marked
from .normalise import HAN, read_dots, tidy, unwrap
from .options import in_order, sentence_numbers
from .questions import Question
from .tested import Tested, find_tested, idioms_in

_NUMBERINGS = [list(CIRCLED), list("⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽"), [rf"[（(]{n}[）)]" for n in range(1, 11)]]
_SENTENCE = re.compile(r"[^。！？\n]+[。！？]*[”’]?")
# The blank of another question on the same passage.
_OTHER_BLANK = re.compile(r"_+[①-⑩]?_*|(?<=\w)(?:[①-⑩]|【[甲乙丙丁]】)(?=[，。、；])")
_FENCED_WORD = re.compile(rf"【([{HAN}，]{{3,20}})】")
_LONGEST_WORD = 10


def read_coherence(question: Question, idioms: Idioms) -> Draft:
    stem = question.stem
    combinations = [numbers for option in question.options if (numbers := sentence_numbers(option.text))]
    if len(combinations) < len(question.options):
        combinations = []
    sources = _sentences(question, idioms, numbered=bool(combinations) or not question.options)
    if _names_some(question, combinations, len(sources)):
        sources, combinations = [sources[index] for (index,) in combinations], []
    if len(sources) < 2 and not question.form:
        raise NotAProblem(_("The sentences to judge were not found."))
    named = question.idioms if len(question.idioms) == len(sources) else [""] * len(sources)
    tested = [_tested(source, idiom, question, idioms) for source, idiom in zip(sources, named, strict=True)]
    # Sentences that all use one idiom test that one.
    shared = [i for t in tested[:1] for i in t.candidates if all(i in other.candidates for other in tested)]
    tested = [replace(t, candidates=shared) for t in tested] if len(shared) == 1 else tested
    with_idiom = sum(
        bool(t.candidates) and (t.candidates[0] in idioms or (t.marked and len(t.candidates[0]) == 4))
        for t in tested
    )
    needed = len(tested) / 2 if stem else len(tested)
    if not (question.form or question.verbatim or stems.ABOUT_IDIOMS.search(stem)) and with_idiom < needed:
        raise NotAProblem(_("The words that it tests are not idioms."))

    ask = question.form or stems.what_is_asked(stem)
    sentences = [{"text": t.text, "idiom": t.candidates[0] if t.candidates else ""} for t in tested]
    draft = Draft(question.where, {"sentences": sentences, "ask": ask or "correct"})
    if combinations == [[index] for index in range(len(sentences))] and not question.verbatim:
        combinations = []
    if combinations:
        draft.content["options"] = combinations
    if ask is None:
        message = _("It does not say whether to pick the correct or the wrong use. Check which it is.")
        draft.reading_doubts.append(Doubt("ask_unclear", message))
    message = _("Sentence %(label)s has several idioms: %(idioms)s. Which one is tested?")
    for index, sentence in enumerate(tested):
        if len(sentence.candidates) > 1:
            details = {
                "label": (CIRCLED if combinations else LETTERS)[index],
                "idioms": "、".join(sentence.candidates),
            }
            doubt = Doubt("several_idioms", message % details, sentence=index, idioms=sentence.candidates)
            draft.reading_doubts.append(doubt)
    labels = CIRCLED if combinations else LETTERS
    for label, sentence in zip(labels, tested, strict=False):
        word = "".join(sentence.candidates[:1])
        is_odd = word not in idioms and len(word) != 4 and stems.ABOUT_IDIOMS.search(stem)
        if word and (sentence.guessed or (sentence.marked and is_odd)):
            message = _("Sentence %(label)s: “%(word)s” is not in the dictionary. Is it what is tested?")
            draft.reading_doubts.append(
                Doubt(f"unknown_idiom_{label}", message % {"label": label, "word": word})
            )
    if any(PICTURE in source.text for source in sources):
        draft.reading_doubts.append(picture_doubt())
    return draft


def _names_some(question: Question, combinations: list[list[int]], sentences: int) -> bool:
    """Whether each option is one sentence of a longer passage. A key such as ③ needs their numbers kept."""
    are_single = all(len(numbers) == 1 and numbers[0] < sentences for numbers in combinations)
    needs_numbers = question.verbatim or any(map(sentence_numbers, question.keys))
    return are_single and 1 < len(combinations) < sentences and not needs_numbers


def _tested(source: Marked, named: str, question: Question, idioms: Idioms) -> Tested:
    if question.verbatim and not named and len(dotted := source.spans(DOTTED)) == 1:
        named = source.text[slice(*dotted[0])]
    if question.verbatim and named and named in source.text:
        return Tested(source.text.strip(), [named])
    tested = find_tested(source, idioms, question.explanation)
    return Tested(tested.text, [named]) if named else tested


def _sentences(question: Question, idioms: Idioms, numbered: bool) -> list[Marked]:
    text = Marked.join(filter(None, [question.passage, question.body]), "\n")
    text = question.body if numbered and "②" in question.body.text else text
    if not question.verbatim:
        text = text.sub(_FENCED_WORD, lambda match: Marked.of(match[1], DOTTED))
    if numbered:
        return _numbered_sentences(text, idioms, question.verbatim)
    if question.verbatim:
        return question.options
    options = [read_dots(unwrap(option)) for option in question.options]
    words = [tidy(option).text.strip("①②③④⑤⑥") for option in options]
    if max(map(len, words)) > _LONGEST_WORD or any(word.endswith(("。", "！", "？")) for word in words):
        return options
    # The options only name words, which stand in a passage.
    text = tidy(text)
    spans = [_occurrence(text, word) for word in words]
    if all(spans):
        return [_sentence_around(text, *span) for span in spans if span]
    return options if all(len(word) > 6 and word not in idioms for word in words) else []


def _numbered_sentences(text: Marked, idioms: Idioms, verbatim: bool) -> list[Marked]:
    start = "(?m)^" if verbatim else ""
    marks = max((in_order(text.text, [start + n for n in numbering]) for numbering in _NUMBERINGS), key=len)
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    if all(
        re.search(r"(?:^|[\s。！？；;”．.：:）)])$", text.text[max(0, m.start() - 1) : m.start()])
        for m in marks
    ):
        return [
            text[m.end() : end].strip(" \n．.、" * (not verbatim) or None)
            for m, end in zip(marks, ends, strict=False)
        ]
    spans = _idiom_spans(text, idioms)
    # Within one passage each number opens the clause of its idiom, or else stands beside it.
    open_clauses = all(re.search(r"(?:^|\W)$", text.text[max(0, m.start() - 1) : m.start()]) for m in marks)
    sentences = []
    for mark, end in zip(marks, ends, strict=False):
        own = [span for span in spans if mark.end() <= span[0] < end] if open_clauses else []
        reach = len(text) if any(text.marks) else 1
        own = own or [span for span in spans if not open_clauses and _distance(span, mark) <= reach]
        if not own:
            return []
        if open_clauses and len(own) > 1:  # the teacher is asked which is meant
            sentences.append(text[mark.end() : end].strip())
        else:
            sentences.append(_sentence_around(text, *min(own, key=lambda span: _distance(span, mark))))
    return sentences


def _idiom_spans(text: Marked, idioms: Idioms) -> list[tuple[int, int]]:
    """Where the marked words stand, or failing those the dictionary's idioms."""
    return text.spans(DOTTED | UNDERLINED) or [
        match.span() for idiom in idioms_in(text.text, idioms) for match in re.finditer(idiom, text.text)
    ]


def _distance(span: tuple[int, int], mark: re.Match[str]) -> int:
    return min(abs(span[0] - mark.end()), abs(span[1] - mark.start()))


def _occurrence(text: Marked, word: str) -> tuple[int, int] | None:
    spans = [match.span() for match in re.finditer(re.escape(word), text.text)] if word else []
    return max(spans, key=lambda span: bool(text.marks[span[0]]), default=None)


def _sentence_around(text: Marked, start: int, end: int) -> Marked:
    """The sentence that holds a word, with only that word marked."""
    around = [m for m in _SENTENCE.finditer(text.text) if m.start() < end and start < m.end()]
    before = text.text[around[0].start() : start] if around else ""
    after = text.text[end : around[-1].end()] if around else ""
    if "②" not in text.text or "_" in text.text:  # otherwise the numbers may name the idioms
        before, after = (_OTHER_BLANK.sub(OTHER_GAP, part) for part in (before, after))
    sentence = Marked.of(before) + Marked.of(text.text[start:end], DOTTED) + Marked.of(after)
    return sentence.sub(re.compile(r"[①-⑩]|[【\[][甲乙丙丁][】\]]"), "")
