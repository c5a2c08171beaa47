"""Reads a question in its own words: a stem, perhaps a passage, and options."""

import re

from . import stems
from .blanks import drawn_as_blanks, mark_blanks
from .drafts import Draft, Idioms
from .lexicon import fills, is_nearly_a_phrase
from .marked import Marked
from .normalise import EDGE_GAP, HAN, read_dots, tidy, unwrap
from .questions import Question
from .recall import is_gapped_words
from .tested import idioms_in

TRUE_OR_FALSE = ["正确", "错误"]
# The instruction of a plain question with a passage in our own files.
PASSAGE_STEM = "阅读下面的文字，回答问题。"
_ANSWER_SLOT = re.compile(
    r"(?:(?<=[是有为项。？?：:）)])\s*(?:[（(][\s_]*[A-J]?[\s_]*[）)]|_+)|\s*[（(]\s*\d+\s*分[）)])+[。.：:]?\s*$"
)
_QUOTED = re.compile(
    rf"[“「『\"‘【]([{HAN}，]{{4,17}})[”」』\"’】]|^([{HAN}]{{4,8}})(?=[：:—（(]|$)"
    rf"|(?<=[a-z]{{2}}) ?([{HAN}]{{4,8}})(?![{HAN}])"
)
_PINYIN = re.compile(r"[（(][^（）()]{0,12}[）)]|[a-zāáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜü]+")
_BETWEEN_WORDS = re.compile(rf"(?<=[{HAN}）)】a-z])[ \t{EDGE_GAP}]+(?=[{HAN}【])")


def read_plain(question: Question, asked: Marked) -> Draft:
    """`asked` is the question's own text, with its instruction still in it."""
    if question.verbatim:
        return _as_we_write(question)
    shows_marks = bool(re.search("加点|加粗|[画划横]线|带点", asked.text + question.heading))
    text = _shown(asked, shows_marks)
    passage = _shown(question.passage, shows_marks)
    lines = text.split("\n")
    if len(lines) > 1 and stems.asks_in_own_words(lines[-1]) and not stems.looks_like_stem(lines[0]):
        passage, text = "\n".join([passage, *lines[:-1]]), lines[-1]
    elif len(lines) > 1 and stems.looks_like_stem(lines[0]) and not lines[1].startswith("①"):
        passage, text = "\n".join([passage, *lines[1:]]), lines[0]
    elif not _ANSWER_SLOT.sub("", text) or not question.options or _is_asked_by_heading(question):
        text = "\n".join(filter(None, [stems.without_section_number(question.heading), text]))
    options = [_option(option, shows_marks) for option in question.options] or TRUE_OR_FALSE
    if not any(option.endswith("。") for option in options[:-1]):
        options = [*options[:-1], options[-1].removesuffix("。")]  # the stop that ends the whole question
    text = "\n".join(map(_without_answer_slot, text.split("\n", 1))).strip()
    text = re.sub(r"[（(] ?[）)]", "（　）", text)
    return _draft(question, text, passage.strip(), options)


def _is_asked_by_heading(question: Question) -> bool:
    heading = question.heading
    return question.stem == heading and stems.is_stem_or_exercise(heading)


def _without_answer_slot(line: str) -> str:
    """In 再加一段就是____。 the blank is part of a sentence, and stays."""
    is_sentence = line.endswith("_。") and not (stems.asks_in_own_words(line) or stems.looks_like_stem(line))
    return line if is_sentence else _ANSWER_SLOT.sub("", line).rstrip("：:")


def is_about_idioms(question: Question, asked: str, idioms: Idioms) -> bool:
    """A paper's other questions also have idioms in their sentences, but do not quote or list them."""
    if stems.ABOUT_IDIOMS.search(asked[:120] + asked[-120:]):
        return True
    if re.search("语病|标点|衔接|断句", asked):
        return False
    options = [tidy(read_dots(option)).text for option in question.options]
    words = [
        word
        for option in question.options
        for word in re.findall(f"[{HAN}]+", _PINYIN.sub("", read_dots(option).text))
    ]
    are_words = all(len(word) <= 8 for word in words) and not any("。" in option[:-1] for option in options)
    if are_words and sum(word in idioms or is_nearly_a_phrase(word) for word in words) * 2 >= len(words) > 0:
        return True
    if sum(_quotes_idiom(option, idioms) for option in options) * 4 >= len(options) * 3 > 0:
        return True
    if len(asked) < 80 and _quotes_idiom(asked, idioms):
        return True
    if is_gapped_words(asked) or any(
        fills(word) for word in re.findall(r"“([^”]*____[^”]*)”", mark_blanks(asked, "").text)
    ):
        return True
    in_idiom_exercise = stems.ABOUT_IDIOMS.search(question.heading + question.title)
    return bool(in_idiom_exercise and idioms_in("，".join([asked, *options]), idioms))


def _quotes_idiom(text: str, idioms: Idioms) -> bool:
    return any("".join(words) in idioms for words in _QUOTED.findall(text))


def _shown(text: Marked, shows_marks: bool) -> str:
    plain = text.bracketed() if shows_marks else text.text
    # Papers also dot the 不 of an instruction.
    plain = re.sub("【(不|没有|有误|错误|不[正恰].|不[同当])】", r"\1", plain)
    return tidy(Marked.of(drawn_as_blanks(plain))).text.replace(EDGE_GAP, "")


def _option(option: Marked, shows_marks: bool) -> str:
    is_word_list = not re.search("[，。！？：]", option.text)
    option = read_dots(unwrap(option))
    text = option.bracketed() if shows_marks and not all(option.marks) else option.text
    pieces = _BETWEEN_WORDS.split(text) if is_word_list else [text]
    return "　".join(tidy(Marked.of(piece)).text for piece in pieces).replace(EDGE_GAP, "")


def _as_we_write(question: Question) -> Draft:
    text, passage = question.body.text, question.passage.text
    if question.stem and not (question.stem == PASSAGE_STEM and text):
        text, passage = question.stem, text
    # Reading turned each ideographic space into two spaces.
    text, passage, *options = (
        re.sub(" {2}", "　", part.strip()) for part in [text, passage, *(o.text for o in question.options)]
    )
    return _draft(question, text, passage, options)


def _draft(question: Question, text: str, passage: str, options: list[str]) -> Draft:
    return Draft(
        question.where, {"question": text, **({"passage": passage} if passage else {}), "options": options}
    )
