"""Cuts a paper into blocks: questions, the text between them, and answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from typing import Literal

from . import answer_lists
from .blanks import has_gap
from .limits import MAX_QUESTION_LENGTH, check_problem_count
from .marked import PICTURE, Line, Marked
from .normalise import SENTENCE_END
from .numbering import HEADING, NUMBER, PART, section_label
from .options import labels, option_labels
from .recall import is_gapped_words
from .stems import introduces_passage, looks_like_stem, sets_exercise

_NEXT_ON_SAME_LINE = re.compile(
    r"(?<=[\s。])(?=\d{1,3}\s*[.．、]\s*(?:[（(][^（）()]{1,20}[）)]\s*)?(?:下列|依次填入))"
    r"|(?<=[\s。])(?=[（(]\d[）)]\s*(?:下列|依次填入|文中画|请在))"
)
_PAGE_FURNITURE = re.compile(
    r"[^。]{0,30}第\s*\d+\s*页[\s，,/（(]*(?:共\s*\d+\s*页)?[）)]?"
    r"|[-—]\s*\d+\s*[-—]|\d+\s*/\s*\d+|[-=*—]{3,}|学科网.{0,20}公司"
)
_KEY_BEFORE_EXPLANATION = re.compile(
    r"(?:^|(?<=[\s。]))(?<!\d[.．、] )(?=[A-J][ \t]*(?:[【\[]解析[】\]]|解析[：:]))"
)
_DRAWN_GAP = re.compile(r"__|□|[（(]\s*[）)]")
_LONG_RUN = re.compile(r"(?<=\s{16})\s+|(?<=_{16})_+")


@dataclass
class Block:
    kind: Literal["question", "text", "heading", "answers"]
    lines: list[Line] = field(default_factory=list)
    # As the paper writes it: "17", or "17(2)" for a part.
    number: str = ""
    # Written in the brackets before the number.
    key: str = ""
    has_options: bool = False
    # Answers under a heading of their own, which go on past the headings of sections.
    is_appendix: bool = False

    @property
    def content(self) -> Marked:
        return Marked.join((line.content for line in self.lines), "\n")


def split_paper(lines: list[Line]) -> list[Block]:
    return _Splitter(list(_prepared(lines))).split()


def _prepared(lines: list[Line]) -> Iterator[Line]:
    """Filled lines, with a new one wherever a question or an answer starts."""
    lines = [line for line in lines if line.text.replace(PICTURE, "").strip()]
    lines = [line if line.verbatim else Line(line.content.sub(_LONG_RUN, ""), line.number) for line in lines]
    lines = [line for line in lines if line.verbatim or not _PAGE_FURNITURE.fullmatch(line.text.strip()[:99])]
    lines = list(_with_our_stems(lines))
    if len(lines) > 2 and re.fullmatch(r"[A-J](?:[ 、]*[A-J]){2,}", lines[-1].text.strip()):
        lines[-1] = Line(Marked.of("答案：") + lines[-1].content, lines[-1].number)
    rest = iter(zip(lines, [*lines[1:], None], strict=False))
    for line, following in rest:
        if line.verbatim:
            yield line
        elif following and (keys := answer_lists.spell_out_key_table(line.text, following.text)):
            yield Line(Marked.of(keys), line.number)
            next(rest)
        else:
            if not NUMBER.match(line.text) or option_labels(line.text):
                line = Line(
                    line.content.sub(_KEY_BEFORE_EXPLANATION, "【答案】")
                    if answer_lists.answer_starts_at(line.text) != 0
                    else line.content,
                    line.number,
                )
            cuts = {0, *(match.start() for match in _NEXT_ON_SAME_LINE.finditer(line.text))}
            cuts |= set(_later_numbers(line.text))
            answer = answer_lists.answer_starts_at(line.text)
            if answer and not NUMBER.fullmatch(line.text[:answer].rstrip("ABCDEFGHIJ .．。\t") + "."):
                cuts.add(answer)
            starts = sorted(cuts)
            for start, end in zip(starts, [*starts[1:], None], strict=True):
                if line.text[start:end].strip():
                    # What is cut off belongs to a question that will be skipped as too long.
                    yield Line(line.content[start:end][: 2 * MAX_QUESTION_LENGTH], line.number)


def _with_our_stems(lines: list[Line]) -> Iterator[Line]:
    """In our own files the paragraph above a question's text or options is its stem, whatever it holds."""
    paragraphs = [list(group) for _number, group in groupby(lines, lambda line: line.number)]
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], []], strict=False):
        first = paragraph[0]
        is_stem = not first.verbatim and re.match(r"\d+．(?!【答案】)", first.text)
        if is_stem and following and following[0].role in ("text", "option"):
            yield Line(Marked.join((line.content for line in paragraph), "\n"), first.number, "stem")
        else:
            yield from paragraph


def _later_numbers(text: str) -> Iterator[int]:
    """Where the next short questions start in a line such as `1.守株待（ ）  2.对（ ）弹琴`."""
    first = re.match(r"\s*([（(]?)(\d{1,3})([.．、）)])", text)
    if not first or answer_lists.answer_starts_at(text) is not None:
        return
    start = 0
    for count in range(int(first[2]) + 1, int(first[2]) + 200):
        label = re.escape(f"{first[1]}{count}{first[3]}")
        match = re.compile(rf"(?<=[\s。）)_]){label}(?!\d)").search(text, start)
        if not match or not (_DRAWN_GAP.search(piece := text[start : match.start()]) or option_labels(piece)):
            return
        yield (start := match.start())


class _Splitter:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.blocks = [Block("text")]
        self.last_number = 0
        # The question whose parts may follow, and the labels of the headings so far.
        self.parent = ""
        self.sections: set[str] = set()
        self.position = 0
        self.choice_questions = 0

    @property
    def block(self) -> Block:
        return self.blocks[-1]

    def split(self) -> list[Block]:
        for position, line in enumerate(self.lines):
            self.position = position
            if line.verbatim:
                self._place_verbatim(line)
            elif self._is_page_number(line.text.strip()):
                continue
            elif not self._starts_numbered_question(line):
                self._place(line)
            self._notice_options()
            # A question comes with at most a heading, a passage and its answers.
            check_problem_count(len(self.blocks) // 5)
        return [block for block in self.blocks if block.lines]

    def _is_page_number(self, text: str) -> bool:
        """A number alone on a line, unless the next question is due and follows it."""
        if not re.fullmatch("[0-9]{1,4}", text):
            return False
        following = next(self._ahead(1), "")
        is_due = int(text) == self.last_number + 1 and not self._is_mid_sentence()
        return not (is_due and following and not _opening_label(following))

    def _place_verbatim(self, line: Line) -> None:
        if line.role == "stem":
            self.parent, _stop, _rest = line.text.partition("．")
            self.last_number = int(self.parent[:9])
            stem = Line(line.content[len(self.parent) + 1 :], line.number)
            self.blocks.append(Block("question", [stem], self.parent))
            return
        if line.text.startswith("【解析】") and self.block.kind != "answers":
            self.blocks.append(Block("answers"))
        self.block.lines.append(line)
        self.block.has_options |= line.role == "option"

    def _place(self, line: Line) -> None:
        text, block = line.text.strip(), self.block
        if answer_lists.is_answer_heading(text) and text != "【答案】" and self.position:
            self.blocks.append(Block("answers", is_appendix=True))
            return
        if block.kind != "answers" and self._opens_answers(text):
            self.blocks.append(Block("answers", is_appendix=answer_lists.is_key_list(text)))
        elif HEADING.match(text) and block.kind == "answers" and self._heads_answers(text):
            block.is_appendix |= not block.lines or answer_lists.is_answer_heading(
                block.lines[0].text.strip()
            )
        elif HEADING.match(text) and len(text) < 120 and not self._is_mid_sentence():
            self._start_section(line)
            return
        elif introduces_passage(text) and not (block.number and not block.lines[-1].text.strip()):
            self.blocks.append(Block("text"))
        elif block.kind == "answers":
            if self._opens_unnumbered_question(text):
                self.blocks.append(Block("text"))
        elif block.has_options and not self._continues_options(text):
            self.blocks.append(Block("text"))
        self.block.lines.append(line)

    def _heads_answers(self, heading: str) -> bool:
        """Whether a heading divides a list of answers, or starts the next exercise."""
        is_repeated = section_label(heading) in self.sections
        return (self.block.is_appendix or is_repeated) and not self._question_follows()

    def _start_section(self, line: Line) -> None:
        self.sections.add(section_label(line.text))
        self.parent = ""
        # The exercise may start on the heading's own line.
        cut = re.search(r"[。：:]\s*(?=.*(?:__|[（(]\s*[）)]))", line.text)
        end = cut.end() if cut else len(line.content)
        rest = [Line(line.content[end:], line.number)] if cut else []
        self.blocks += [Block("heading", [Line(line.content[:end], line.number)]), Block("text", rest)]

    def _opens_answers(self, text: str) -> bool:
        number = NUMBER.match(text)
        start = answer_lists.answer_starts_at(text)
        return start == 0 or bool(number and start) or answer_lists.is_key_list(text)

    def _starts_numbered_question(self, line: Line) -> bool:
        if self._opens_answers(line.text.strip()):
            return False
        if match := NUMBER.match(line.text):
            count = int(match[match.lastindex or 0])
            if not self._is_question_number(count, line.text[match.end() :]):
                return False
            self.last_number, number = count, str(count)
            self.parent = number
        elif (match := PART.match(line.text)) and self._is_part(match, line.text[match.end() :]):
            number = f"{self.parent}({int(match[1] or match[2])})"
        else:
            return False
        first = Line(line.content[match.end() :], line.number)
        self.blocks.append(Block("question", [first], number, key=match.groupdict().get("key") or ""))
        return True

    def _is_question_number(self, count: int, rest: str) -> bool:
        is_next = count == self.last_number + 1
        if (
            rest[:1].isdigit()
            and not re.match(r"(?:19|20)\d\d", rest)
            and (not is_next or self._is_mid_sentence())
        ):
            return False  # 3.5亿
        if looks_like_stem(rest) or (sets_exercise(rest) and not self.block.is_appendix):
            return True
        if self.block.kind == "answers":
            if re.match(r"\s*(?:[A-J](?![A-Za-z])|本题|此题)", rest):
                return False
            if self.block.is_appendix:
                return bool(_DRAWN_GAP.search(rest)) or (
                    self._options_follow() and not rest.lstrip().startswith("①")
                )
            if _DRAWN_GAP.search(rest) or self._options_follow():
                return True
            if not re.search("[，。？：]", rest) and count <= self.last_number:
                return False
            # An explanation may hold a numbered list of its own.
            in_list = NUMBER.match(self.block.lines[-1].text) if self.block.lines else None
            goes_on = (
                in_list and count - 1 == int(in_list[in_list.lastindex or 0]) and len(self.block.lines) > 1
            )
            return count > self.last_number and not (goes_on and len(rest) < 40)
        awaits_options = self.block.number and not self.block.has_options and count < self.last_number
        if awaits_options and looks_like_stem(self.block.lines[0].text):
            return False  # a list within the passage
        return is_next or not self._is_mid_sentence()

    def _is_part(self, label: re.Match[str], rest: str) -> bool:
        """Whether (2) opens a question of its own, or is only the second sentence of one."""
        block, count = self.block, int(label[1] or label[2])
        if block.kind == "answers":
            is_next = bool(_DRAWN_GAP.search(rest)) and not block.is_appendix
            return is_next or ((looks_like_stem(rest) or "__" in rest) and self._options_follow())
        if looks_like_stem(rest) or block.number.endswith(f"({count - 1})"):
            return True
        if block.has_options:
            return not self._continues_options(rest)
        if count > 1:
            return False
        if block.lines and is_gapped_words(block.lines[-1].text):
            return True
        is_under_heading = (
            not block.number and len(block.lines) < 5 and not looks_like_stem(block.content.text)
        )
        if is_under_heading and (has_gap(rest) or not block.lines):
            return True
        own_lines = list(takewhile(lambda text: not PART.match(text), self._ahead(12)))
        return bool(option_labels("\n".join([rest, *own_lines])))

    def _is_mid_sentence(self) -> bool:
        if self.block.kind == "answers" or self.block.has_options or not self.block.lines:
            return False
        if self.block.lines[-1].verbatim:
            return False
        previous = self.block.lines[-1].text.strip()
        return (
            len(previous) > 25 and not SENTENCE_END.search(previous[-12:]) and not looks_like_stem(previous)
        )

    def _ahead(self, count: int) -> Iterator[str]:
        """The next lines, up to a numbered one or an answer."""
        for line in self.lines[self.position + 1 : self.position + 1 + count]:
            if NUMBER.match(line.text) or answer_lists.answer_starts_at(line.text) is not None:
                return
            yield line.text

    def _options_follow(self) -> bool:
        """Whether options come next, as against an explanation that goes through A, B, C and D."""
        text = "\n".join([self.lines[self.position].text, *self._ahead(24)])
        run = option_labels(text)
        return bool(run) and not re.search(
            "本题|此题|故选|项[，,：:]|[：:]\\s*(?:形容|比喻|指)", text[: run[-1].start]
        )

    def _question_follows(self) -> bool:
        for line in self.lines[self.position : self.position + 5]:
            if line is not self.lines[self.position] and HEADING.match(line.text.strip()):
                break
            number = NUMBER.match(line.text)
            is_stem = looks_like_stem(line.text[number.end() if number else 0 :])
            if _DRAWN_GAP.search(line.text) or (is_stem and not HEADING.match(line.text.strip())):
                return True
        return False

    def _opens_unnumbered_question(self, text: str) -> bool:
        if self._opens_answers(text) or NUMBER.match(text):
            return False
        if looks_like_stem(text) or sets_exercise(text):
            return self._options_follow() or any(map(has_gap, self._ahead(3)))
        # In Aiken's format the key is the last line of its question.
        after_key = len(self.block.lines) == 1 and len(self.block.lines[0].text) < 16
        if self.last_number and not self.block.is_appendix and self._is_next_passage():
            return True
        if self.block.is_appendix or self.last_number:
            return after_key and "__" in text
        return "__" in text or (
            (after_key or has_gap(text)) and not _opening_label(text) and self._options_follow()
        )

    def _is_next_passage(self) -> bool:
        """Unlabelled text after a bare key belongs to the next question, if that speaks of a passage."""
        if (
            len(self.block.lines) > 1
            or len(self.block.lines[0].text) > 16
            or "解" in self.block.lines[0].text
        ):
            return False
        later = self.lines[self.position + 1 : self.position + 12]
        question = next((line.text for line in later if NUMBER.match(line.text)), "")
        return bool(re.search("文[中段]|语段|材料|资料|上文", question))

    def _continues_options(self, text: str) -> bool:
        if _opening_label(text):
            return _opening_label(text) != "A"
        if looks_like_stem(text):
            return False
        next_label = next(filter(None, map(_opening_label, self._ahead(5))), None)
        if next_label and next_label != "A":
            return True
        content = "\n".join(line.text for line in self.block.lines[-60:])
        run = option_labels(content)
        if not run:
            return False
        first, last = content[run[0].end : run[1].start].strip(), content[run[-1].end :].strip()
        if (
            _DRAWN_GAP.search(text)
            or "_" in text
            or (SENTENCE_END.search(last[-12:]) and not re.search("．.．$|[；;：:]$", last))
        ):
            return False
        if SENTENCE_END.search(first[-12:]) or len(first) > 30:
            return True
        return len("".join((last + text).split())) <= len("".join(first.split())) + 2

    def _notice_options(self) -> None:
        block = self.block
        if block.kind == "answers" or block.has_options or not block.lines or block.lines[-1].verbatim:
            return
        if any(label.index for label in labels(block.lines[-1].text)) and option_labels(
            "\n".join(line.text for line in block.lines[-12:] if not line.verbatim)
        ):
            block.kind, block.has_options = "question", True
            self.choice_questions += 1
            # An edition with explanations prints each question twice.
            check_problem_count(self.choice_questions // 2)


def _opening_label(text: str) -> str | None:
    found = labels(text[:60])
    return "ABCDEFGHIJ"[found[0].index] if found and found[0].opens_line else None
