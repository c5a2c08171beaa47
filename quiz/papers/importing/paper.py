"""Reads a paper: gives each question its passage and its answers, then interprets it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from django.utils.translation import gettext as _

from . import stems
from .alignment import Match, Numbered, align
from .answer_lists import ListedKey, read_entries
from .blanks import has_gap
from .drafts import Doubt, Draft, Idioms, Reading, Skipped, bounded, excerpt
from .exercises import divided, take_word_bank
from .interpret import count_keys, draws_on_passage, interpret
from .keys import single_keys
from .limits import check_problem_count
from .marked import Line, Marked
from .normalise import tidy, unwrap
from .numbering import order_of, section_label
from .options import take_any_options
from .questions import Question
from .recall import is_gapped_words
from .splitting import Block, split_paper
from .unusual import doubt_short_option_lists

_LONGEST_TITLE = 60
_NAME_FIELDS = re.compile(r"(?:姓名|班级|学号|考号|得分|学校|座号|日期)\s*[：:_]")
_PASSAGE_RANGE = re.compile(r"(?:完成|回答)第?\s*(\d+)\s*[-~～—–－至、]+\s*(\d+)\s*小?题")


def read_paper(lines: list[Line], idioms: Idioms, in_paragraphs: bool = False) -> Reading:
    blocks = split_paper(lines)
    paper = _Paper(_take_title(blocks), idioms, in_paragraphs)
    paper.assemble([block for block in blocks if block.lines])
    return paper.read()


def question_of(block: Block, where: str) -> Question:
    stem, *rest = block.lines
    if block.number and rest and all(line.verbatim for line in rest):
        body = Marked.join((line.content for line in rest if line.role == "text"), "\n")
        options = [line.content[len("A．") :] for line in rest if line.role == "option"]
        question = Question(where, body, options, stem=stem.text, verbatim=True)
    else:
        body, options, are_numbered = take_any_options(block.content)
        question = Question(where, body, options, options_are_numbered=are_numbered)
    question.source = block.content.bracketed()
    if block.key:
        question.add_key(block.key, _("The answer brackets: %(key)s") % {"key": block.key})
    return question


class _Paper:
    def __init__(self, title: str, idioms: Idioms, in_paragraphs: bool) -> None:
        self.title, self.idioms, self.in_paragraphs = title, idioms, in_paragraphs
        # Questions, and text that no question uses, in the paper's order.
        self.items: list[Question | Skipped] = []
        self.matches: list[Match] = []
        # The questions since the last answers, and since the last appendix of answers.
        self.group: list[Numbered] = []
        self.exercise: list[Numbered] = []
        self.group_is_answered = self.exercise_is_answered = False
        self.answer_blocks = 0
        self.has_keys_after_questions = False

        self.headings: list[str] = []
        self.section, self.instruction = "", title if stems.sets_exercise(title) else ""
        self.bank: list[str] = []
        self.passage, self.passage_ends_at = Marked(), 0
        # The passage is listed until a question draws on it.
        self.unused: Skipped | None = None
        self.used: set[int] = set()

    def assemble(self, blocks: list[Block]) -> None:
        self.answer_blocks = sum(block.kind == "answers" for block in blocks)
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block.kind == "heading":
                self._start_section(block.content)
            elif block.kind == "answers":
                self._hand_out(block)
            elif self._leads_in(block, following):
                self._take_lead_in(block)
            else:
                self._add_question(block)

    def read(self) -> Reading:
        outcomes: dict[Question, Draft | Skipped] = {}
        for item in self.items:
            if isinstance(item, Question):
                outcomes[item] = interpret(item, self.idioms)
        for match in self.matches:
            _raise_doubts(match, outcomes)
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

    def _start_section(self, heading: Marked) -> None:
        self.headings.append(heading.text)
        self.section, self.instruction = section_label(heading.text), heading.text
        self.bank = take_word_bank(heading[heading.text.replace("：", "。").rfind("。") + 1 :], self.idioms)[
            0
        ]
        self.passage, self.unused = Marked(), None

    def _leads_in(self, block: Block, following: Block | None) -> bool:
        """Whether a block is an instruction, a word bank or a passage, rather than a question."""
        text = block.content.text
        if is_gapped_words(text.rsplit("\n", 1)[-1]) and not block.has_options:
            return False
        if following and block.number and following.number == f"{block.number}(1)":
            return True
        if block.has_options:
            body, options, _numbered = take_any_options(block.content)
            awaits_words = following and not following.has_options and has_gap(following.content.text)
            is_instruction = not body.text.strip() or stems.sets_exercise(body.text)
            return bool(
                options and awaits_words and is_instruction and take_word_bank(block.content, self.idioms)[0]
            )
        if block.kind != "text":
            return False
        if (following and following.kind == "question") or _NAME_FIELDS.search(text[:30]):
            return True
        about_idioms = stems.ABOUT_IDIOMS.search(text + self.instruction + self.title) or self.bank
        about_idioms = about_idioms or take_word_bank(block.content, self.idioms)[0]
        return not (has_gap(text) and (about_idioms or (following and following.kind == "answers")))

    def _take_lead_in(self, block: Block) -> None:
        lines = block.content.lines()
        listed = Skipped(self._place(block.lines[0]), _("It is not a question."), excerpt(block.content.text))
        lines = [line for line in lines if not _NAME_FIELDS.search(line.text[:30])]
        first = lines[0].text if lines else ""
        is_instruction = stems.looks_like_stem(first) or stems.sets_exercise(first)
        if len(first) < 80 and is_instruction and not stems.introduces_passage(first):
            self.instruction, self.bank = lines.pop(0).text, []
        bank, self.passage = take_word_bank(Marked.join(lines, "\n"), self.idioms)
        self.bank = bank or self.bank
        numbers = _PASSAGE_RANGE.search(first)
        self.passage_ends_at = int(numbers[2]) if numbers else 0
        if self.passage or not first:
            self.unused = replace(listed, source=bounded(block.content.text))
            self.items.append(self.unused)

    def _add_question(self, block: Block) -> None:
        number = block.number
        where = _("Question %(number)s") % {"number": number} if number else self._place(block.lines[0])
        question = question_of(block, where)
        question.heading, question.title = self.instruction, self.title
        if number and 0 < self.passage_ends_at < order_of(number)[0]:
            self.passage, self.passage_ends_at = Marked(), 0
        if not question.options and not question.verbatim:
            self._find_bank(question)
        if draws_on_passage(question, self.passage):
            question.passage = self.passage
            question.source = f"{self.passage.bracketed()}\n{question.source}"
            self.used.add(id(self.unused))
        if self.group_is_answered:
            self.group, self.group_is_answered = [], False
        if self.exercise_is_answered:
            self.exercise, self.exercise_is_answered = [], False
        keys = cache(partial(count_keys, question, self.idioms))
        numbered = Numbered(question, number, self.section, len(self.headings), keys)
        self.items.append(question)
        self.group.append(numbered)
        self.exercise.append(numbered)

    def _find_bank(self, question: Question) -> None:
        own, body = take_word_bank(question.body, self.idioms)
        if not own or not has_gap(body.text):
            question.bank = self.bank
            if self.bank:
                question.source = f"{'  '.join(self.bank)}\n{question.source}"
            return
        question.bank, question.body = own, body
        if "\n" not in body.text.strip() and not self.bank:  # a bank under the last sentence of its exercise
            for earlier in self.exercise:
                if earlier.headings_above == len(self.headings) and not earlier.question.options:
                    is_offered = all(key in own for key in earlier.question.keys)
                    earlier.question.bank = earlier.question.bank or own * is_offered

    def _hand_out(self, block: Block) -> None:
        """Give the keys and explanations in a block to their questions."""
        # A verbatim explanation is hidden behind a token while numbers and labels are looked for.
        hidden = {f"\0{n}\0": line.text.removeprefix("【解析】") for n, line in enumerate(block.lines)}
        text = "\n".join(f"【解析】\0{n}\0" if x.verbatim else x.text for n, x in enumerate(block.lines))
        waiting = self.exercise if block.is_appendix else self.group
        is_for_one = len(waiting) == 1 and not block.is_appendix
        # After one question, any numbers but its own belong to its blanks or its explanation.
        own_number = (
            rf"^((?:【?(?:参考)?答案[】：:])?\s*){re.escape(waiting[0].number)}\s*[.．、]"
            if is_for_one
            else ""
        )
        if is_for_one and waiting[0].number and not re.search(r"\s2\s*[.．、]", text.split("解析")[0]):
            text = re.sub(own_number, r"\1", text)
        entries = read_entries(text, set() if is_for_one else _names(waiting), self.headings)
        for match in self._align(entries, block.is_appendix):
            self.matches.append(match)
            for numbered, entry in match.given:
                self._give(entry, numbered.question, block.lines[entry.line], hidden)
            if match.left_over:
                self._list(match.left_over, block.lines[match.left_over[0].line], hidden)
        self.group_is_answered = True
        self.exercise_is_answered |= block.is_appendix

    def _align(self, entries: list[ListedKey], is_appendix: bool) -> list[Match]:
        if is_appendix or not self.group:
            return align(self.exercise, entries)
        last, numbers = self.group[-1], {entry.number for entry in entries}
        if len(self.group) > 1 and numbers <= {""}:
            return self._align_unnumbered(entries)
        if numbers <= {"", last.number}:
            self.has_keys_after_questions = True
            return [Match([last], [(last, entry) for entry in entries])]
        in_section = [q for q in self.group if q.headings_above == last.headings_above]
        tried = [align(questions, entries) for questions in (self.group, in_section, self.exercise)]
        return next((matches for matches in tried if not any(m.fault for m in matches)), tried[0])

    def _align_unnumbered(self, entries: list[ListedKey]) -> list[Match]:
        """Keys straight after several questions are for all of them, or for the last alone."""
        last = self.group[-1]
        for_last = Match([last], [(last, entry) for entry in entries])
        keys = [entry.key for entry in entries if entry.key]
        count = len(single_keys(keys[0])) if keys else 0
        if not any(entry.section for entry in entries) and count <= last.count_keys():
            others = [q for q in self.group[:-1] if q.awaits_key and q.is_choice == last.is_choice]
            if count and others and self.answer_blocks == 1:
                for_last.fault = _("Several questions are followed by one key, which went to the last.")
            return [for_last]
        in_section = [q for q in self.group if q.headings_above == last.headings_above]
        tried = [align(questions, entries) for questions in (self.group, in_section)]
        matches = next((matches for matches in tried if not any(m.fault for m in matches)), tried[0])
        if self.has_keys_after_questions and last.section == self.exercise[0].section:
            for match in matches:
                match.fault = match.fault or _("The keys after one question were shared among several.")
        return matches

    def _give(self, entry: ListedKey, question: Question, line: Line, hidden: dict[str, str]) -> None:
        if entry.key:
            written = f"{entry.number}．{entry.key}" if entry.number else line.text.strip()
            question.add_key(entry.key, f"{self._place(line)}: {excerpt(written)}")
        if entry.explanation:
            explanation = hidden.get(entry.explanation) or tidy(unwrap(Marked.of(entry.explanation))).text
            question.explanation = f"{question.explanation}\n{explanation}".strip()

    def _list(self, entries: list[ListedKey], line: Line, hidden: dict[str, str]) -> None:
        texts = (f"{e.number} {e.key} {hidden.get(e.explanation, e.explanation)}".strip() for e in entries)
        source = "\n".join(texts)
        why = _("These answers could not be matched to their questions.")
        self.items.append(Skipped(self._place(line), why, excerpt(source), bounded(source)))


def _names(questions: list[Numbered]) -> set[str]:
    """Every number by which a list of answers may call these questions."""

    def names() -> Iterator[str]:
        for position, question in enumerate(questions, 1):
            yield question.number or str(position)
            yield from re.findall(r"^\d+|\(\d+\)|(?<=^\()\d+", question.number)
            yield question.number.strip("()")

    return set(names()) - {""}


def _raise_doubts(match: Match, outcomes: dict[Question, Draft | Skipped]) -> None:
    """One key of the wrong kind puts its whole list in doubt, as a wrong count or number does."""
    fault = match.fault
    for numbered, entry in match.given:
        draft = outcomes[numbered.question]
        is_misfit = isinstance(draft, Draft) and entry.key.strip("。 ") not in ("", "略") and not draft.faults
        if is_misfit and not fault and any(d.cause == "key_unreadable" for d in draft.reading_doubts):  # type: ignore[union-attr]
            fault = _("The key listed for “%(where)s” does not fit that question.") % {"where": draft.where}
    message = _("%(fault)s Check this key against the paper.") % {"fault": fault}
    for numbered in match.touched if fault else []:
        draft = outcomes[numbered.question]
        if isinstance(draft, Draft) and not any(d.cause.startswith("key_") for d in draft.reading_doubts):
            draft.reading_doubts.append(Doubt("key_list", message))


def _take_title(blocks: list[Block]) -> str:
    if not blocks or blocks[0].number or blocks[0].kind not in ("text", "question"):
        return ""
    lines = blocks[0].lines
    first = lines[0].text.strip()
    if lines[0].role == "title":
        return lines.pop(0).text.strip()[:_LONGEST_TITLE]
    is_title = len(first) <= _LONGEST_TITLE and not re.search(
        r"[，。_？]|[：:]$|^[A-J][.．、]|\S{4}\s+\S{4}\s+\S{4}", first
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
