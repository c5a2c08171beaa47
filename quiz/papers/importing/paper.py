"""Reads a paper: gives each question its passage and its answers, then interprets it."""

import re
from dataclasses import replace
from functools import cache, partial

from django.utils.translation import gettext as _

from . import stems
from .alignment import Numbered
from .blanks import DRAWN_GAP, has_gap, with_one_blank
from .blocks import Block
from .drafts import Draft, Idioms, Reading, Skipped, bounded, excerpt
from .exercises import divided
from .filled_in import emptied
from .handing_out import Answers
from .interpret import count_keys, draws_on_passage, interpret
from .limits import check_problem_count
from .marked import Line, Marked
from .normalise import tidy
from .numbering import SUBTITLE, Section, nested, order_of, section_label
from .options import take_any_options
from .plain import PASSAGE_STEM
from .questions import Question
from .recall import is_gapped_words
from .splitting import split_paper
from .unusual import doubt_short_option_lists
from .word_banks import take_word_bank

_LONGEST_TITLE = 60
_NAME_FIELDS = re.compile(r"(?:姓名|班级|学号|考号|得分|学校|座号|日期)\s*[：:_]")
_SETS_SCENE = re.compile(r"请你?[^。]{0,12}(?:完成|帮|协助|参[与加])[^。]{0,16}。?$")
_BARE_TITLE = re.compile(r"[【《]?[^\W_]{2,8}(?:[ ·]+[^\W_]{5,8})?[】》]?")
_PASSAGE_RANGE = re.compile(r"(?:完成|回答)第?\s*(\d+)\s*[-~～—–－至、]+\s*(\d+)\s*小?题")


def read_paper(lines: list[Line], idioms: Idioms, in_paragraphs: bool = False) -> Reading:
    blocks = split_paper(lines)
    title = _take_title(blocks)
    return _Paper(title, [block for block in blocks if block.lines], idioms, in_paragraphs).read()


def question_of(block: Block, where: str) -> Question:
    stem, *rest = block.lines
    if block.number and rest and all(line.verbatim for line in rest):
        texts = [line.content for line in rest if line.role == "text"]
        options = [line.content[len("A．") :] for line in rest if line.role == "option"]
        question = Question(where, Marked.join(texts, "\n"), options, stem=stem.text, verbatim=True)
        if stem.text == PASSAGE_STEM and len(texts) > 1:
            question.passage, question.body = Marked.join(texts[:-1], "\n"), texts[-1]
    else:
        body, options, are_numbered = take_any_options(block.content)
        question = Question(where, body, options, options_are_numbered=are_numbered)
    question.source = block.content.bracketed()
    if block.key:
        question.add_key(block.key, _("The answer brackets: %(key)s") % {"key": block.key})
    return question


class _Paper:
    def __init__(self, title: str, blocks: list[Block], idioms: Idioms, in_paragraphs: bool) -> None:
        self.title, self.idioms, self.in_paragraphs = title, idioms, in_paragraphs
        # Questions, and text that no question uses, in the paper's order.
        self.items: list[Question | Skipped] = []
        self.headings: list[str] = []
        self.answers = Answers(sum(block.kind == "answers" for block in blocks), self.headings, self._place)
        self.section: Section = ()
        self.instruction = title if stems.sets_exercise(title) else ""
        self.bank: dict[str, str] = {}
        self.passage, self.passage_ends_at = Marked(), 0
        # A passage or a word bank is listed until a question draws on it.
        self.unused: Skipped | None = None
        self.unused_bank: Skipped | None = None
        self.used: set[int] = set()
        # A question whose parts are being read, with the instruction and the bank that held before it.
        self.parent: tuple[str, str, dict[str, str]] | None = None
        self._assemble(blocks)

    def _assemble(self, blocks: list[Block]) -> None:
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block.kind == "heading" or (
                self.parent and block.number.split("(")[0] not in ("", self.parent[0])
            ):
                self._leave_parent()
            if block.kind == "heading":
                self._start_section(block.content)
            elif block.kind == "answers":
                self.items += self.answers.hand_out(block)
            elif self._leads_in(block, following):
                self._take_lead_in(block)
            else:
                self._add_question(block)

    def read(self) -> Reading:
        outcomes: dict[Question, Draft | Skipped] = {}
        for item in self.items:
            if isinstance(item, Question):
                outcomes[item] = interpret(item, self.idioms)
        self.answers.raise_doubts(outcomes)
        reading = Reading(title=self.title)
        for item in self.items:
            if isinstance(item, Question):
                for outcome in divided(outcomes[item], item):
                    reading.add(outcome)
            elif id(item) not in self.used:
                reading.add(item)
            check_problem_count(len(reading.drafts) // 2)
        reading.drafts = _without_reprints(reading.drafts)
        doubt_short_option_lists(reading.drafts)
        return reading

    def _place(self, line: Line) -> str:
        name = _("Paragraph %(number)d") if self.in_paragraphs else _("Line %(number)d")
        return name % {"number": line.number}

    def _leave_parent(self) -> None:
        if self.parent:
            _number, self.instruction, self.bank = self.parent
        self.parent = None

    def _start_section(self, heading: Marked) -> None:
        self.headings.append(heading.text)
        self.section, self.instruction = nested(self.section, section_label(heading.text)), heading.text
        self.bank = take_word_bank(heading[heading.text.replace("：", "。").rfind("。") + 1 :], self.idioms)[
            0
        ]
        self.passage, self.unused = Marked(), None

    def _leads_in(self, block: Block, following: Block | None) -> bool:
        """Whether a block is an instruction, a word bank or a passage, rather than a question."""
        if block.number and block.lines[-1].verbatim:
            return False
        text = block.content.text
        last = emptied(block.lines[-1].content, self.idioms, asks_to_fill=False)[0]
        if is_gapped_words(last.text) and not block.has_options:
            return False
        if following and block.number and following.number == f"{block.number}(1)":
            return True
        if block.has_options:
            body, options, _numbered = take_any_options(block.content)
            is_exercise = following and following.kind != "answers" and not following.has_options
            awaits_words = following and is_exercise and has_gap(following.content.text)
            is_instruction = stems.sets_exercise(body.text) or not re.search(r"[是哪何_（(？]", body.text)
            return bool(
                options and awaits_words and is_instruction and take_word_bank(block.content, self.idioms)[0]
            )
        if block.kind != "text":
            return False
        if following and self._lost_its_number(block, following):
            return False
        if (following and following.kind == "question") or _NAME_FIELDS.search(text[:30]):
            return True
        about_idioms = stems.ABOUT_IDIOMS.search(text + self.instruction + self.title) or self.bank
        about_idioms = about_idioms or take_word_bank(block.content, self.idioms)[0]
        text = emptied(block.content, self.idioms, stems.asks_to_write_in(self.instruction))[0].text
        return not (has_gap(text) and (about_idioms or (following and following.kind == "answers")))

    def _lost_its_number(self, block: Block, following: Block) -> bool:
        """Whether one line with a gap is the first of the like lines after it, and not their passage."""
        is_alike = all(len(b.lines) == 1 and DRAWN_GAP.search(b.content.text) for b in (block, following))
        is_in_exercise = stems.sets_exercise(self.instruction) and not _NAME_FIELDS.search(block.content.text)
        return is_alike and is_in_exercise and not block.content.text.startswith("例")

    def _take_lead_in(self, block: Block) -> None:
        if block.number.isdigit():
            self.parent = block.number, self.instruction, self.bank
        lines = block.content.lines()
        listed = Skipped(self._place(block.lines[0]), _("It is not a question."), excerpt(block.content.text))
        lines = [line for line in lines if not _NAME_FIELDS.search(line.text[:30])]
        if start := self._after_title([line.text.strip() for line in lines]):
            if scene := Marked.join(lines[: start - 1], "\n").text:
                self.items.append(replace(listed, source=bounded(scene)))
            lines = lines[start:]
        first = lines[0].text if lines else ""
        only_introduces = stems.introduces_passage(first) and not stems.ABOUT_FILLING.search(first)
        if len(first) < 80 and stems.is_stem_or_exercise(first) and not only_introduces:
            self.instruction, self.bank = lines.pop(0).text, {}
        bank, self.passage = take_word_bank(Marked.join(lines, "\n"), self.idioms)
        self.bank = bank or self.bank
        numbers = _PASSAGE_RANGE.search(first)
        self.passage_ends_at = int(numbers[2]) if numbers else 0
        if self.passage or not first:
            self.unused = replace(listed, source=bounded(block.content.text))
            self.items.append(self.unused)
        elif bank:
            why = _("No question uses these words.")
            self.unused_bank = replace(listed, why=why, source=bounded(block.content.text))
            self.items.append(self.unused_bank)

    def _after_title(self, lines: list[str]) -> int:
        """Where a passage starts if it has a title. Above the title, a line may set the scene."""
        is_scene = len(lines) > 1 and len(lines[0]) < 100 and not stems.introduces_passage(lines[0])
        is_scene = is_scene and not (has_gap(lines[0]) or SUBTITLE.match(lines[0]))
        at = int(is_scene and bool(SUBTITLE.match(lines[1]) or _SETS_SCENE.search(lines[0])))
        if len(lines) < at + 2 or len(lines[at]) >= 20:
            return 0
        title, text = lines[at : at + 2]
        is_bare = _BARE_TITLE.fullmatch(title) and re.match(r"\w.{10,}。", text) and title not in self.idioms
        return at + 1 if SUBTITLE.match(title) or (is_bare and not stems.is_stem_or_exercise(title)) else 0

    def _add_question(self, block: Block) -> None:
        number = block.number
        where = _("Question %(number)s") % {"number": number} if number else self._place(block.lines[0])
        question = question_of(block, where)
        question.heading, question.title = self.instruction, self.title
        if number and 0 < self.passage_ends_at < order_of(number)[0]:
            self.passage, self.passage_ends_at = Marked(), 0
        if not question.options and not question.verbatim:
            self._find_bank(question)
        own_blank = None if question.body.strip() else with_one_blank(self.passage, number)
        if own_blank or draws_on_passage(question, self.passage, bool(number and self.passage_ends_at)):
            question.passage = own_blank or self.passage
            question.source = f"{self.passage.bracketed()}\n{question.source}"
            self.used.add(id(self.unused))
        keys = cache(partial(count_keys, question, self.idioms))
        self.answers.wait_for(Numbered(question, number, self.section, len(self.headings), keys))
        self.items.append(question)

    def _find_bank(self, question: Question) -> None:
        own, body = take_word_bank(question.body, self.idioms)
        if not own or not has_gap(body.text):
            question.bank = self.bank
            if self.bank:
                self.used.add(id(self.unused_bank))
                question.source = f"{'  '.join(self.bank)}\n{question.source}"
            return
        question.bank, question.body = own, body
        if "\n" not in body.text.strip() and not self.bank:  # a bank under the last sentence of its exercise
            for earlier in self.answers.exercise:
                if earlier.headings_above == len(self.headings) and not earlier.question.options:
                    is_offered = all(key in own for key in earlier.question.keys)
                    earlier.question.bank = earlier.question.bank or (own if is_offered else {})


def _take_title(blocks: list[Block]) -> str:
    if not blocks or blocks[0].number or blocks[0].kind not in ("text", "question"):
        return ""
    lines = blocks[0].lines
    first = lines[0].text.strip()
    if lines[0].role == "title":
        return lines.pop(0).text.strip()[:_LONGEST_TITLE]
    is_title = len(first) <= _LONGEST_TITLE and not re.search(
        r"[，。_？]|[：:]$|^[A-J][.．、]|\S{4}\s+(?:\S[.．、]?)?\S{4}\s+\S{4}", first
    )
    opens_question = len(lines) > 1 and blocks[0].has_options and not stems.looks_like_stem(lines[1].text)
    is_alone = len(blocks) == 1 and len(lines) == 1
    if not is_title or stems.looks_like_stem(first) or opens_question or has_gap(first) or is_alone:
        return ""
    return tidy(lines.pop(0).content).text


def _without_reprints(drafts: list[Draft]) -> list[Draft]:
    """An edition with explanations may print the paper twice, the second time with its keys."""
    kept: dict[tuple[str, str] | int, Draft] = {}
    for position, draft in enumerate(drafts):
        name = (draft.where, repr(draft.content))
        first = kept.get(name)
        kept[name if first is None or first.answer is None else position] = draft
    return list(kept.values())
