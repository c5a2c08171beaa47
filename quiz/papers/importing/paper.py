"""Reads a paper: gives each question its passage and its answers, then interprets it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from .answer_lists import ListedKey, read_entries
from .blanks import has_gap
from .drafts import Draft, Idioms, Reading, Skipped, excerpt
from .interpret import interpret
from .limits import check_problem_count
from .marked import Line, Marked
from .normalise import tidy, unwrap
from .options import take_options
from .questions import Question
from .splitting import Block, split_paper
from .stems import ABOUT_IDIOMS, introduces_passage, looks_like_stem

_LONGEST_TITLE = 60


@dataclass
class _Paper:
    in_paragraphs: bool
    # Questions, and text that no question follows, in the paper's order.
    items: list[Question | Skipped] = field(default_factory=list)
    by_number: dict[str, list[Question]] = field(default_factory=lambda: defaultdict(list))
    # The questions since the last answers, and since the last appendix of answers.
    group: list[tuple[str, Question]] = field(default_factory=list)
    exercise: list[tuple[str, Question]] = field(default_factory=list)

    def place(self, block: Block) -> str:
        if block.number:
            return _("Question %(number)s") % {"number": block.number}
        name = _("Paragraph %(number)d") if self.in_paragraphs else _("Line %(number)d")
        return name % {"number": block.lines[0].number}


def read_paper(lines: list[Line], idioms: Idioms, in_paragraphs: bool = False) -> Reading:
    blocks = split_paper(lines)
    reading = Reading(title=_take_title(blocks))
    for item in _assemble([block for block in blocks if block.lines], in_paragraphs):
        reading.add(interpret(item, idioms) if isinstance(item, Question) else item)
        check_problem_count(len(reading.drafts) // 2)
    reading.drafts = _without_reprints(reading.drafts)
    return reading


def _take_title(blocks: list[Block]) -> str:
    if not blocks or blocks[0].number or blocks[0].kind not in ("text", "question"):
        return ""
    first = blocks[0].lines[0].text.strip()
    if blocks[0].lines[0].role == "title":
        return blocks[0].lines.pop(0).text.strip()[:_LONGEST_TITLE]
    is_title = len(first) <= _LONGEST_TITLE and not re.search("[，。_]", first) and not looks_like_stem(first)
    opens_question = (
        len(blocks[0].lines) > 1 and blocks[0].has_options and not looks_like_stem(blocks[0].lines[1].text)
    )
    if not is_title or opens_question or has_gap(first) or (len(blocks) == 1 and len(blocks[0].lines) == 1):
        return ""
    return tidy(blocks[0].lines.pop(0).content).text


def _assemble(blocks: list[Block], in_paragraphs: bool) -> list[Question | Skipped]:
    paper = _Paper(in_paragraphs)
    heading, passage, answered = "", Marked(), False
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        content = block.content
        if block.kind == "heading":
            heading, passage = content.text, Marked()
        elif block.kind == "answers":
            _hand_out(block, paper)
            answered = True
        elif following and block.number and following.number == f"{block.number}(1)":
            passage = content
        elif block.kind == "text" and not _is_write_in(content.text, following):
            leads_in = following is not None and following.kind == "question"
            if (
                leads_in
                and len(content) < 80
                and looks_like_stem(content.text)
                and not introduces_passage(content.text)
            ):
                heading = content.text
            elif leads_in:
                passage = content
            if not leads_in or (
                len(content) > 80 and not introduces_passage(content.text) and not has_gap(content.text)
            ):
                paper.items.append(
                    Skipped(paper.place(block), _("It is not a question."), excerpt(content.text))
                )
        else:
            question = _question(block, paper.place(block))
            question.heading, question.passage = heading, passage
            question.source = f"{passage.text}\n{content.text}"
            if answered:
                paper.group, answered = [], False
            paper.items.append(question)
            paper.by_number[block.number].append(question)
            paper.group.append((block.number, question))
            paper.exercise.append((block.number, question))
    return paper.items


def _is_write_in(text: str, following: Block | None) -> bool:
    """Unnumbered text with a blank is a question of its own, unless it is the next one's passage."""
    if following and following.kind == "question":
        return False
    return has_gap(text) and bool(ABOUT_IDIOMS.search(text) or (following and following.kind == "answers"))


def _question(block: Block, where: str) -> Question:
    keys = [block.key] if block.key else []
    stem, *rest = block.lines
    if block.number and rest and all(line.verbatim for line in rest):
        body = Marked.join((line.content for line in rest if line.role == "text"), "\n")
        options = [line.content[len("A．") :] for line in rest if line.role == "option"]
        return Question(where, body, options, keys=keys, stem=stem.text, verbatim=True)
    return Question(where, *take_options(block.content), keys=keys)


def _hand_out(block: Block, paper: _Paper) -> None:
    """Give the keys and explanations in a block to their questions."""
    # A verbatim explanation is hidden behind a token while numbers and labels are looked for.
    hidden = {
        f"\0{line.number}\0": line.text.removeprefix("【解析】") for line in block.lines if line.verbatim
    }
    text = "\n".join(f"【解析】\0{line.number}\0" if line.verbatim else line.text for line in block.lines)
    waiting = paper.exercise if block.is_appendix else paper.group
    questions: dict[str, list[Question]] = defaultdict(list)
    for number, question in waiting:
        questions[number].append(question)
        if part := re.search(r"(?<=\d)\(\d+\)", number):
            questions[part[0]].append(question)
    known = set(questions) | {number.split("(")[0] for number in questions}
    if block.is_appendix:
        known |= set(paper.by_number)
    elif len(waiting) == 1:  # any numbers are the explanation's own
        known = set()
    entries = read_entries(text, known)
    if block.is_appendix:
        entries = _number_bare_keys(entries, [number for number, _question in waiting])
    keys = Counter(entry.number for entry in entries if entry.key)
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry.number] += bool(entry.key)
        if entry.number:
            candidates = questions.get(entry.number) or paper.by_number.get(entry.number, [])[-1:]
        else:
            candidates = [] if block.is_appendix and len(waiting) > 1 else [q for _number, q in waiting[-1:]]
        # Where numbers start again in each section, the keys can be matched only if none is missing.
        if len(candidates) > 1 and keys[entry.number] == len(candidates):
            candidates = [candidates[max(0, seen[entry.number] - 1)]]
        if len(candidates) == 1:
            _give(entry, candidates[0], hidden)
        elif entry.key:
            why = _("This key could not be matched to one question.")
            paper.items.append(Skipped(paper.place(block), why, excerpt(f"{entry.number} {entry.key}")))
    if block.is_appendix:
        paper.exercise = []


def _number_bare_keys(entries: list[ListedKey], numbers: list[str]) -> list[ListedKey]:
    """A bare run such as BBCBD, if it has one letter for each question."""
    if len(entries) == 1 and not entries[0].number and all(numbers):
        letters = re.sub(r"[\s、,，]", "", entries[0].key + entries[0].explanation)
        if len(letters) == len(numbers) and re.fullmatch("[A-J]+", letters):
            return [ListedKey(number, letter) for number, letter in zip(numbers, letters, strict=True)]
    return entries


def _give(entry: ListedKey, question: Question, hidden: dict[str, str]) -> None:
    if entry.key:
        question.keys.append(entry.key)
    if entry.explanation:
        explanation = hidden.get(entry.explanation) or tidy(unwrap(Marked.of(entry.explanation))).text
        question.explanation = f"{question.explanation}\n{explanation}".strip()


def _without_reprints(drafts: list[Draft]) -> list[Draft]:
    """An edition with explanations may print the paper twice, the second time with its keys."""
    kept: dict[tuple[str, str] | int, Draft] = {}
    for position, draft in enumerate(drafts):
        name = (draft.where, repr(draft.content))
        first = kept.get(name)
        kept[name if first is None or first.answer is None else position] = draft
    return list(kept.values())
