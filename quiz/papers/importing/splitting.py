"""Cuts a paper into blocks: questions, the text between them, and answers."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from . import answer_lists
from .blanks import DRAWN_GAP, has_gap
from .blocks import Block
from .limits import check_problem_count
from .marked import Line
from .normalise import SENTENCE_END
from .numbering import HEADING, NUMBER, PART, SUBTITLE, section_label
from .options import has_bracketed_options, opening_label, option_labels
from .preparing import prepared
from .recall import is_gapped_words
from .stems import (
    ASKS_TRUE_OR_FALSE,
    LAST_VERDICT,
    introduces_passage,
    is_stem_or_exercise,
    looks_like_stem,
    opens_with_tag,
    sets_exercise,
)


def split_paper(lines: list[Line]) -> list[Block]:
    return _Splitter(list(prepared(lines))).split()


class _Splitter:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.blocks = [Block("text")]
        self.last_number = self.last_part = 0
        # The question whose parts may follow, and the labels of the headings so far.
        self.parent = ""
        self.sections: set[str] = set()
        self.position = 0
        self.choice_questions = 0
        self.titles = _titles_in_answers(lines)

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
        is_due = int(text) == self.last_number + 1 and not self.block.ends_mid_sentence()
        return not (is_due and following and not opening_label(following))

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
        # Among answers, 答案： alone on a line labels the next key.
        is_label = text == "【答案】" or (
            block.kind == "answers" and re.fullmatch("(?:【..】)?故?答案：", text)
        )
        if answer_lists.is_answer_heading(text) and not is_label and self.position:
            self.blocks.append(Block("answers", is_appendix=True))
            return
        if block.kind != "answers" and self._opens_answers(text):
            self.blocks.append(Block("answers", is_appendix=answer_lists.is_key_list(text)))
        elif text in self.titles and not block.is_appendix:
            self._start_section(line)
            return
        elif HEADING.match(text) and block.kind == "answers" and self._heads_answers(text):
            block.is_appendix |= not block.lines or answer_lists.is_answer_heading(
                block.lines[0].text.strip()
            )
        elif (
            HEADING.match(text)
            and len(text) < 120
            and (_names_task(text) or not self.block.ends_mid_sentence())
        ):
            self._start_section(line)
            return
        elif introduces_passage(text) and not (block.number and not block.lines[-1].text.strip()):
            self.blocks.append(Block("text"))
        elif block.kind == "answers":
            if self._opens_unnumbered_question(text) or (SUBTITLE.match(text) and not block.is_appendix):
                self.blocks.append(Block("text"))
        elif block.has_options and not block.options_go_on(text, self._ahead(5)):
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
            self.parent, self.last_part = number, 0
        elif (match := PART.match(line.text)) and self._is_part(match, line.text[match.end() :]):
            self.last_part = int(match[1] or match[2])
            number = f"{self.parent}({self.last_part})"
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
            and (not is_next or self.block.ends_mid_sentence())
        ):
            return False  # 3.5亿
        if looks_like_stem(rest) or (sets_exercise(rest) and not self.block.is_appendix):
            return True
        if self.block.kind == "answers":
            if re.match(r"\s*(?:[A-J](?![A-Za-z])|本题|此题)", rest):
                return False
            if self.block.is_appendix:
                return bool(DRAWN_GAP.search(rest)) or (
                    self._options_follow() and not rest.lstrip().startswith("①")
                )
            if DRAWN_GAP.search(rest) or self._options_follow():
                return True
            if not re.search("[，。？：]", rest) and count <= self.last_number:
                return False
            # An explanation may hold a numbered list of its own.
            return count > self.last_number and not (self.block.list_goes_on(count) and len(rest) < 40)
        awaits_options = self.block.number and not self.block.has_options and count < self.last_number
        if awaits_options and looks_like_stem(self.block.lines[0].text):
            return False  # a list within the passage
        return is_next or not self.block.ends_mid_sentence()

    def _is_part(self, label: re.Match[str], rest: str) -> bool:
        """Whether (2) opens a question of its own, or is only the second sentence of one."""
        block, count = self.block, int(label[1] or label[2])
        if block.kind == "answers":
            is_due = count == self.last_part + 1 > 1 and not block.is_appendix
            if not block.is_appendix and (DRAWN_GAP.search(rest) or (is_due and has_gap(rest))):
                return True
            return (is_due or looks_like_stem(rest) or "__" in rest) and self._options_follow()
        if looks_like_stem(rest) or block.number.endswith(f"({count - 1})"):
            return True
        if block.has_options:
            return not block.options_go_on(rest, self._ahead(5))
        if count > 1:
            return (
                count - 1 in (self.last_part, self.last_number) and not block.number and len(block.lines) < 3
            )
        if block.lines and (is_gapped_words(block.lines[-1].text) or self._heads_parts(rest)):
            return True
        is_under_heading = (
            not block.number and len(block.lines) < 5 and not looks_like_stem(block.content.text)
        )
        if is_under_heading and (has_gap(rest) or not block.lines):
            return True
        own_lines = list(takewhile(lambda text: not PART.match(text), self._ahead(12)))
        return bool(option_labels("\n".join([rest, *own_lines])))

    def _heads_parts(self, first_part: str) -> bool:
        """Whether the block so far is the passage or the instruction of several questions."""
        opening, last = self.block.lines[0].text.strip()[:150], self.block.lines[-1].text.strip()
        if ASKS_TRUE_OR_FALSE.search(opening) and LAST_VERDICT.search(first_part):
            return True
        if sets_exercise(opening) and has_bracketed_options(first_part):
            return True
        if introduces_passage(opening) and re.search("完成|答", opening) and len(self.block.lines) > 1:
            return bool(SENTENCE_END.search(last[-12:]))
        later = ((part, text) for text in self._ahead(20) if (part := PART.match(text)))
        siblings = takewhile(lambda found: int(found[0][1] or found[0][2]) > 1, later)
        return any(looks_like_stem(text[part.end() :]) for part, text in siblings)

    def _ahead(self, count: int) -> Iterator[str]:
        """The next lines, up to a numbered one or an answer."""
        for line in self.lines[self.position + 1 : self.position + 1 + count]:
            if NUMBER.match(line.text) or answer_lists.answer_starts_at(line.text) is not None:
                return
            if self.block.kind == "answers" and (HEADING.match(line.text) or self._is_next_part(line.text)):
                return
            yield line.text

    def _is_next_part(self, text: str) -> bool:
        part = PART.match(text)
        return bool(part and int(part[1] or part[2]) == self.last_part + 1 > 1)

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
            if DRAWN_GAP.search(line.text) or (is_stem and not HEADING.match(line.text.strip())):
                return True
        return False

    def _opens_unnumbered_question(self, text: str) -> bool:
        if self._opens_answers(text) or NUMBER.match(text):
            return False
        if is_stem_or_exercise(text):
            return self._options_follow() or any(map(has_gap, self._ahead(3)))
        if not has_gap(text) and any(opens_with_tag(t) and looks_like_stem(t) for t in self._ahead(1)):
            return False  # a note between two questions
        # In Aiken's format the key is the last line of its question.
        after_key = len(self.block.lines) == 1 and len(self.block.lines[0].text) < 16
        if self.last_number and not self.block.is_appendix and self._is_next_passage(text):
            return True
        if self.block.is_appendix or self.last_number:
            return after_key and ("__" in text or self._lost_its_number(text))
        return "__" in text or (
            (after_key or has_gap(text)) and not opening_label(text) and self._options_follow()
        )

    def _lost_its_number(self, text: str) -> bool:
        """Whether a line after a key is a question with a key of its own."""
        end = self.position + 1 + len(list(self._ahead(12)))
        has_key = any(re.match(r"\W?(?:参考|正确)?答案", line.text) for line in self.lines[end : end + 1])
        is_question = DRAWN_GAP.search(text) or (not opening_label(text) and self._options_follow())
        return has_key and bool(is_question) and not self.block.is_appendix

    def _is_next_passage(self, text: str) -> bool:
        """Unlabelled text after an answer belongs to the next question, if that speaks of a passage."""
        last = self.block.lines[-1].text.strip() if self.block.lines else ""
        is_bare_key = len(self.block.lines) == 1 and len(last) <= 16 and "解" not in last
        if not (is_bare_key or re.search("故选：?[A-J]。?$", last) or DRAWN_GAP.search(text)):
            return False
        later = self.lines[self.position + 1 : self.position + 12]
        question = next((line.text for line in later if NUMBER.match(line.text)), "")
        return bool(re.search("文[中段]|语段|材料|资料|上文|横线处", question))

    def _notice_options(self) -> None:
        block = self.block
        if block.kind == "answers" or block.has_options or not block.lines or block.lines[-1].verbatim:
            return
        if block.ends_in_options():
            block.kind, block.has_options = "question", True
            self.choice_questions += 1
            # An edition with explanations prints each question twice.
            check_problem_count(self.choice_questions // 2)


def _titles_in_answers(lines: list[Line]) -> set[str]:
    """A title above a first question is a heading, whatever its form, if the answers repeat it."""
    texts = [line.text.strip() for line in lines]
    end = next((at for at, text in enumerate(texts) if at and answer_lists.is_answer_heading(text)), 0)
    titles = {
        title
        for title, following in pairwise(texts[:end])
        if re.fullmatch(r"[^\d，。_A-J][^，。_]{1,29}", title) and re.match(r"\W?1\D", following)
    }
    repeated = {re.split(r"[：:]|\s+(?=1\D)", text)[0] for text in texts[end:]}
    return {title for title in titles & repeated if not HEADING.match(title)}


def _names_task(heading: str) -> bool:
    return bool(re.search("题$|[成词]语", heading)) or sets_exercise(heading)
