"""Takes apart what stands in a question's own text: its instruction, its options and its key."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import product

from django.utils.translation import gettext as _

from recommender.problems import BLANK

from . import stems
from .blanks import DRAWN_GAP, has_gap
from .drafts import Idioms
from .filled_in import emptied, without_marked_key
from .glosses import without_glosses
from .limits import MAX_QUESTION_LENGTH
from .marked import Marked
from .normalise import HAN, read_dots, unwrap
from .options import take_bracketed_options
from .questions import Question
from .recall import is_gapped_words

_COLUMN_NUMBERS = re.compile(r"\n(?:选项)?\s*①\s*②[\s③-⑩]*$")
_OWN_INSTRUCTION = re.compile(r"[^\n_□（(]{2,60}?[。：:\n](?:\s*[（(][^（）()]*分[）)])?")
_KEY_IN_BLANK = re.compile(r"[（(]\s*([A-J])\s*[）)]|_+ *([A-J]) *_+")
_KEY_AFTER_STEM = re.compile(r"(?<=的是|项是)[：: ]+([A-J])[ 。]*$")
_FIRST_BOX = re.compile(r"\s*[（(]\s*([A-J1-9①-⑥√×])?\s*[）)]\s*[.．、]?")


def with_stem(question: Question, idioms: Idioms) -> tuple[Question, Marked]:
    """The question with its instruction and any key taken out of its body; and its body with both left in."""
    question = _without_answers_in_place(question, idioms)
    question = without_glosses(question, idioms)
    if not question.options and (completion := _as_completion(question)):
        return completion, question.body
    asked = stems.without_passage_intro(read_dots(unwrap(question.body)).strip())
    asked, keys = _without_key(question, asked)
    options = question.options
    if options:
        asked = asked.sub(_COLUMN_NUMBERS, "")  # the heading of a table of options
    elif not question.bank:
        asked, options = _with_bracketed_options(question, asked, idioms)
    stem, body, boxed = stems.take_stem(asked, bool(options))
    if not stem:
        instruction, sentence = stems.take_exercise_instruction(body)
        stem, body = (instruction, sentence) if not options or has_gap(sentence.text) else (stem, body)
    stem = stem or question.stem
    if options and not stem:
        stem = _stem_in_own_words(question, body)
    if not stem and _sets_task(question.heading) and not (options and stems.asks_in_own_words(body.text)):
        stem = question.heading
    question = replace(question, stem=stem, body=body, options=options, passage=_mended(question.passage))
    for key in dict.fromkeys(keys + boxed):
        question.add_key(key, _("The answer brackets: %(key)s") % {"key": key})
    return question, asked


def _stem_in_own_words(question: Question, body: Marked) -> str:
    """The last line, whatever its wording, where the options are what a question of use would offer."""
    line = "".join(body.text.rsplit("\n", 1)[-1].split())
    if question.has_sentences_as_options:
        return "" if has_gap(body.text) else line
    judges_use = "用" in line and stems.what_is_asked(line) and stems.asks_about_use(line)
    has_blank = has_gap(re.sub(r"(?<=是)\s*[（(]\s*[）)]", "", body.text))
    return line if judges_use and question.has_options_from_its_text and not has_blank else ""


def _with_bracketed_options(question: Question, body: Marked, idioms: Idioms) -> tuple[Marked, list[Marked]]:
    """Where each blank has words of its own, the options are their combinations, and keys become words."""
    text, offers = take_bracketed_options(body, idioms)
    keys = [_in_words(key, offers) for key in question.keys]
    if not offers or (len(offers) > 1 and re.search("[A-Ja-j]", "".join(keys) or question.explanation)):
        return body, []  # such a letter would be taken for that of a combination
    question.keys = keys
    return text, [Marked.of("  ".join(words)) for words in product(*(offer.values() for offer in offers))]


def _in_words(key: str, offers: list[dict[str, str]]) -> str:
    letters = re.findall("[A-J]", key)
    if len(letters) != len(offers) or re.search(f"[{HAN}]", key):
        return key
    return " ".join(offer.get(letter, letter) for letter, offer in zip(letters, offers, strict=True))


def _sets_task(heading: str) -> bool:
    return bool(stems.ABOUT_IDIOMS.search(heading) or stems.is_stem_or_exercise(heading))


def _without_answers_in_place(question: Question, idioms: Idioms) -> Question:
    """A copy, to which keys can be added."""
    question = replace(question, keys=list(question.keys), key_sources=list(question.key_sources))
    question.body = stems.without_last_tags(question.body)
    if question.options:
        question.options, letters = without_marked_key(question.options)
        if letters:
            question.add_key(letters, _("The mark on option %(letter)s") % {"letter": letters})
        return question
    first, *others = question.body.lines()
    has_instruction = bool(others) and stems.sets_exercise(stems.without_passage_intro(first).text)
    task = first.text if has_instruction else question.heading or question.title
    text = Marked.join(others, "\n") if has_instruction else question.body
    text, key = emptied(text, idioms, stems.asks_to_write_in(task) or bool(question.bank))
    if key:
        question.body = Marked.join([first, text], "\n") if has_instruction else text
        question.add_key(key, _("The answer brackets: %(key)s") % {"key": key})
    return question


def _as_completion(question: Question) -> Question | None:
    """Idioms that lack characters, under an instruction of any wording."""
    body = stems.without_passage_intro(question.body)
    instruction = _OWN_INSTRUCTION.match(body.text)
    if not instruction:
        return None
    words = body[instruction.end() :]
    is_announced = bool(stems.ASKS_TO_COMPLETE.search(instruction[0] + question.heading))
    if not is_gapped_words(words.text, is_announced):
        return None
    return replace(question, stem=instruction[0], body=words, form=question.form or "complete")


def _without_key(question: Question, body: Marked) -> tuple[Marked, list[str]]:
    """Takes out the answer brackets that open a question, and a key that stands in a blank."""
    keys = []
    if (box := _FIRST_BOX.match(body.text)) and question.options:
        rest = body[box.end() :]
        has_other_blank = DRAWN_GAP.search(rest.text) if box[1] else re.search("_|□", rest.text)
        is_blank = not has_other_blank and not stems.asks_in_own_words(rest.text)
        if not is_blank and (question.options_are_numbered or not (box[1] or "").isdigit()):
            body, keys = rest, [box[1]] * bool(box[1])
    if not question.options:
        if stems.ASKS_TRUE_OR_FALSE.search(question.heading) and (
            box := stems.LAST_VERDICT.search(body.text)
        ):
            return body[: box.start()].strip(), [box[1]] * bool(box[1])
        return body, keys
    if last := _KEY_AFTER_STEM.search(body.text):
        body, keys = body[: last.start()], [*keys, last[1]]
    boxes = list(_KEY_IN_BLANK.finditer(body.text))
    if len(boxes) == 1 and body.text.count("_") == boxes[0][0].count("_"):
        body = body.sub(_KEY_IN_BLANK, BLANK if boxes[0][2] else "（ ）")
        keys.append(boxes[0][1] or boxes[0][2])
    return body, keys


@lru_cache(maxsize=1)  # several questions in a row share a passage
def _mended(passage: Marked) -> Marked:
    if len(passage) > MAX_QUESTION_LENGTH:
        return Marked()
    return stems.without_passage_intro(read_dots(unwrap(passage)))
