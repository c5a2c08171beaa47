"""Gives each block of answers to the questions that wait for it, and doubts the keys where they disagree."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from .alignment import Match, Numbered, align
from .answer_lists import ListedKey, read_entries
from .blocks import Block
from .drafts import Doubt, Draft, Skipped, bounded, excerpt
from .explained_keys import correction
from .marked import Line, Marked
from .normalise import tidy, unwrap
from .questions import Question
from .written_keys import single_keys


class Answers:
    def __init__(self, blocks: int, headings: list[str], place: Callable[[Line], str]) -> None:
        """`headings` grows as the paper is read. `place` names a line for the teacher."""
        self.answer_blocks, self.headings, self._place = blocks, headings, place
        self.matches: list[Match] = []
        # The questions since the last answers, and since the last appendix of answers.
        self.group: list[Numbered] = []
        self.exercise: list[Numbered] = []
        self.group_is_answered = self.exercise_is_answered = False
        self.has_key_before_questions = False
        # How many blocks answer the one question above them, and those that follow several with one key.
        self.blocks_for_one = 0
        self.lone_keys: list[Match] = []

    def wait_for(self, question: Numbered) -> None:
        if self.group_is_answered:
            self.group, self.group_is_answered = [], False
        if self.exercise_is_answered:
            self.exercise, self.exercise_is_answered = [], False
        self.group.append(question)
        self.exercise.append(question)

    def raise_doubts(self, outcomes: dict[Question, Draft | Skipped]) -> None:
        # Unless the paper keys its questions one by one, a lone key may be a list that was cut short.
        for match in self.lone_keys if 2 * self.blocks_for_one < self.answer_blocks else []:
            match.fault = _("Several questions are followed by one key, which went to the last.")
        for match in self.matches:
            _raise_doubts(match, outcomes)

    def hand_out(self, block: Block) -> list[Skipped]:
        """Give the keys and explanations in a block to their questions. Returns those that are left over."""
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
        self.has_key_before_questions |= not self.exercise and any(e.key and not e.number for e in entries)
        listed = []
        for match in self._align(entries, block.is_appendix):
            self.matches.append(match)
            for numbered, entry in match.given:
                self._give(entry, numbered.question, block.lines[entry.line], hidden)
            if match.left_over:
                listed.append(self._listed(match.left_over, block.lines[match.left_over[0].line], hidden))
        if note := correction(text):
            # It stands with one key, and may speak of any.
            looks_back = re.search(r"[\d一二三四五六七八九十]\s*小?题", note)
            touched = self.exercise if looks_back else waiting if len(entries) > 1 else []
            self.matches.append(Match(list(touched), fault=note))
        self.group_is_answered = True
        self.exercise_is_answered |= block.is_appendix
        return listed

    def _align(self, entries: list[ListedKey], is_appendix: bool) -> list[Match]:
        if is_appendix or not self.group:
            return align(self.exercise, entries)
        last, numbers = self.group[-1], {entry.number for entry in entries}
        if len(self.group) > 1 and numbers <= {""}:
            return self._align_unnumbered(entries)
        if numbers <= {"", last.number}:
            self.blocks_for_one += 1
            match = Match([last], [(last, entry) for entry in entries])
            if self.has_key_before_questions and numbers <= {""}:
                match.fault = _(
                    "A key stands before the first question, so each key may belong to the question after it."
                )
            return [match]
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
            if count and others:
                self.lone_keys.append(for_last)
            return [for_last]
        in_section = [q for q in self.group if q.headings_above == last.headings_above]
        tried = [align(questions, entries) for questions in (self.group, in_section)]
        matches = next((matches for matches in tried if not any(m.fault for m in matches)), tried[0])
        if self.blocks_for_one and last.section == self.exercise[0].section:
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

    def _listed(self, entries: list[ListedKey], line: Line, hidden: dict[str, str]) -> Skipped:
        texts = (f"{e.number} {e.key} {hidden.get(e.explanation, e.explanation)}".strip() for e in entries)
        source = "\n".join(texts)
        why = _("These answers could not be matched to their questions.")
        return Skipped(self._place(line), why, excerpt(source), bounded(source))


def _names(questions: list[Numbered]) -> set[str]:
    """Every number by which a list of answers may call these questions."""

    def names() -> Iterator[str]:
        for position, question in enumerate(questions, 1):
            yield question.number or str(position)
            yield from re.findall(r"^\d+|\(\d+\)|(?<=^\()\d+", question.number)
            yield question.number.strip("()")

    return set(names()) - {""}


def _raise_doubts(match: Match, outcomes: dict[Question, Draft | Skipped]) -> None:
    """One key that does not fit puts its whole list in doubt, as a wrong count or number does."""
    fault = match.fault
    for numbered, entry in match.given:
        draft = outcomes[numbered.question]
        if isinstance(draft, Skipped) or draft.faults or entry.key.strip("。 ") in ("", "略"):
            continue
        if not fault and any(
            doubt.cause in ("key_unreadable", "key_conflict") for doubt in draft.reading_doubts
        ):
            fault = _("The key listed for “%(where)s” does not fit that question.") % {"where": draft.where}
    message = _("%(fault)s Check this key against the paper.") % {"fault": fault}
    for numbered in match.touched if fault else []:
        draft = outcomes[numbered.question]
        if isinstance(draft, Skipped):
            outcomes[numbered.question] = replace(draft, key_doubt=message)
        elif not any(doubt.cause.startswith("key_") for doubt in draft.reading_doubts):
            draft.reading_doubts.append(Doubt("key_list", message))
