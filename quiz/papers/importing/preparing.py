"""Makes a paper's lines ready to be split: no page furniture, and one question or answer a line."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile

from quiz.problems.labels import CIRCLED

from .answer_lists import answer_starts_at, is_answer_heading, spell_out_key_table
from .blanks import DRAWN_GAP
from .limits import MAX_QUESTION_LENGTH
from .marked import PICTURE, Line, Marked
from .normalise import HAN, SENTENCE_END
from .numbering import HEADING, NUMBER
from .options import labels, option_labels
from .stems import ASKS_TRUE_OR_FALSE, LAST_VERDICT

_NEXT_ON_SAME_LINE = re.compile(
    r"(?<=[\s。])(?=\d{1,3}\s*[.．、]\s*(?:[（(][^（）()]{1,20}[）)]\s*)?(?:下列|依次填入))"
    r"|(?<=[\s。])(?=[（(]\d[）)]\s*(?:下列|依次填入|文中画|请在))"
)
_PAGE_FURNITURE = re.compile(
    r"[^。]{0,30}第\s*\d+\s*页[\s，,/（(]*(?:共\s*\d+\s*页)?[）)]?"
    r"|[-—]\s*\d+\s*[-—]|\d+\s*/\s*\d+|[-=*—]{3,}|学科网.{0,20}公司|声明：.*著作权.*"
    r"|[（(]?(?:背面[还尚]?有试?题|请翻[到至]?背面\w{0,4}|下转第?\w{1,3}页)[。！）)]*"
    r"|(?:(?:姓\s*名|班\s*级|学号|考号|得分|成绩|分数|学校|座号|日期|用时)[：:\s_（）()]*){2,}"
    r"|(?:[序题]号\s+)?(?:释义|意思|解释)\s+[成词]语"
)
_KEY_BEFORE_EXPLANATION = re.compile(
    r"(?:^|(?<=[\s。]))(?<!\d[.．、] )(?=[A-J][ \t]*(?:[【\[]解析[】\]]|解析[：:]))"
)
_KEY_IN_BRACKETS = re.compile(r"[（(]\s*((?:参考|正确)?答案[：:][^（）()]{1,60})[）)]")
_KEY_BEFORE_OPTIONS = re.compile(r"(?<=[。）)是])\s*(?:[（(]\s*[）)])?\s*【?答案[】：:]\s*([A-J])\s*$")
_ANSWERS_OF_SECTION = re.compile(r"^\s*((?:选择|单选|填空|判断)题)(?:参考)?答案[：:]")
# How Respondus and other quiz tools mark the key.
_STARRED_OPTION = re.compile(r"\s*\*[A-Ja-j][.．、)）](?:(?![A-J][.．、)）])[^*])+")
# The next question may run on after a key, and the first one after its heading.
_KEY = rf"答案[】\]：:\s]+(?:[A-J]|[{HAN}/]{{1,20}})"
_END_OF_KEY = r"\s*【?解析[】：][^_\d]{1,300}?。\s*|[。；]\s*|\s+"
_GAP_OR_STEM = rf"__|[（(]\s*[）)]|[{HAN}]{{4}}[？是]|的是|一项"
_NEXT_QUESTION = rf"\W?[第例]?\d{{1,3}}[.．、题）)】\s].*?(?:{_GAP_OR_STEM})"
_NEXT_HEADING = rf"(?:{HEADING.pattern})[^_\d]{{0,30}}$"
_KEY_THEN_QUESTION = re.compile(rf"{_KEY}(?:{_END_OF_KEY})(?={_NEXT_QUESTION}|{_NEXT_HEADING})")
_HEADING_THEN_QUESTION = re.compile(
    rf"(?:{HEADING.pattern})[^_]{{2,60}}?[\s。：](?=[（(【]?[第例]?1[.．、题）)】\s])"
)
_LONG_RUN = re.compile(r"(?<=\s{16})\s+|(?<=_{16})_+")


def prepared(lines: list[Line]) -> Iterator[Line]:
    lines = [line for line in lines if line.text.replace(PICTURE, "").strip()]
    lines = [line if line.verbatim else Line(line.content.sub(_LONG_RUN, ""), line.number) for line in lines]
    lines = [line for line in lines if line.verbatim or not _PAGE_FURNITURE.fullmatch(line.text.strip()[:99])]
    lines[1:] = [line for above, line in pairwise(lines) if not _are_dots_under(line, above)]
    # The title may be printed again above the answers.
    lines = [
        line
        for line, following in zip(lines, [*lines[1:], None], strict=False)
        if line is lines[0]
        or line.text != lines[0].text
        or not (following and is_answer_heading(following.text))
    ]
    lines = list(_with_rows_joined(list(_with_statements_as_parts(_with_our_stems(lines)))))
    if len(lines) > 2 and re.fullmatch(r"[A-J](?:[ 、]*[A-J]){2,}", lines[-1].text.strip()):
        lines[-1] = Line(Marked.of("答案：") + lines[-1].content, lines[-1].number)
    rest = iter(zip(lines, [*lines[1:], None], strict=False))
    for line, following in rest:
        if line.verbatim:
            yield line
        elif following and (keys := spell_out_key_table(line.text, following.text)) is not None:
            yield from [Line(Marked.of(keys), line.number)] * bool(keys)
            next(rest)
        elif following and (options := _under_letters(line, following)):
            yield Line(options, line.number)
            next(rest)
        elif (
            following
            and (key := _KEY_BEFORE_OPTIONS.search(line.text))
            and _options_are_next(line, following)
        ):
            yield Line(line.content[: key.start()] + Marked.of(f"（{key[1]}）"), line.number)
        else:
            yield from (
                Line(piece, line.number) for part in _unjoined(line.content) for piece in _pieces(part)
            )


def _are_dots_under(line: Line, above: Line) -> bool:
    """Emphasis dots on a line of their own, under a whole sentence, no longer say which word they marked."""
    are_dots = re.fullmatch(r"\s*(?:[.．·•]\s*){2,12}", line.text) and not line.verbatim
    return bool(are_dots and SENTENCE_END.search(above.text.rstrip()[-12:]))


def _with_rows_joined(lines: list[Line]) -> Iterator[Line]:
    """A table of keys copied from a web page has one cell a line: 题号, 1, 2, 答案, B, C."""
    texts = ["" if line.verbatim else line.text.strip() for line in lines]
    at = 0
    while at < len(lines):
        width = 1 + len(list(takewhile(str.isdigit, texts[at + 1 : at + 100]))) if texts[at] == "题号" else 0
        numbers, keys = "\t".join(texts[at : at + width]), "\t".join(texts[at + width : at + 2 * width])
        listed = spell_out_key_table(numbers, keys) if width else None
        yield Line(Marked.of(listed), lines[at].number) if listed else lines[at]
        at += 2 * width if listed else 1


def _with_statements_as_parts(lines: Iterator[Line]) -> Iterator[Line]:
    """Under 判断对错, each of ①②③ is a question of its own, as each of (1)(2)(3) is."""
    is_judged = False
    for line in lines:
        content = line.content.strip()
        number = CIRCLED.find(content.text[:1]) + 1
        if is_judged and number and not line.verbatim and LAST_VERDICT.search(content.text):
            yield Line(Marked.of(f"（{number}）") + content[1:], line.number)
        else:
            is_judged = bool(ASKS_TRUE_OR_FALSE.search(line.text[:120]))
            yield line


def _under_letters(line: Line, following: Line) -> Marked | None:
    """Options in a table whose first row is their letters."""
    letters = line.text.split()
    if letters != list("ABCDE"[: max(3, len(letters))]):
        return None
    cells = following.content.strip().sub(re.compile(r"\t+| {2,}"), "\n").lines()
    pairs = (Marked.of(f"{letter}．") + cell for letter, cell in zip(letters, cells, strict=False))
    return Marked.join(pairs, "\t") if len(cells) == len(letters) else None


def _options_are_next(line: Line, following: Line) -> bool:
    return bool(NUMBER.match(line.text) and re.match(r"\s*A[.．、]", following.text)) and not labels(
        line.text
    )


def _unjoined(line: Marked) -> Iterator[Marked]:
    """A line cut where a question runs on after a heading or after the key of the one before."""
    cuts = [match.end() for match in _KEY_THEN_QUESTION.finditer(line.text)]
    if (heading := _HEADING_THEN_QUESTION.match(line.text)) and DRAWN_GAP.search(line.text, heading.end()):
        cuts.append(heading.end())
    return (line[start:end] for start, end in pairwise([0, *sorted(cuts), len(line)]))


def _pieces(line: Marked) -> Iterator[Marked]:
    """A line cut wherever a question or an answer starts."""
    line = line.sub(_ANSWERS_OF_SECTION, lambda match: Marked.of(f"答案：{match[1]}："))
    if _STARRED_OPTION.fullmatch(line.text):
        line = line.strip()[1:] + Marked.of("√")
    line = line.sub(_KEY_IN_BRACKETS, lambda match: Marked.of(f" {match[1]}"))
    if (not NUMBER.match(line.text) or option_labels(line.text)) and answer_starts_at(line.text) != 0:
        line = line.sub(_KEY_BEFORE_EXPLANATION, "【答案】")
    cuts = {0, *(match.start() for match in _NEXT_ON_SAME_LINE.finditer(line.text))}
    answer = answer_starts_at(line.text)
    cuts |= set(_later_numbers(line.text[:answer]))
    if answer and not NUMBER.fullmatch(line.text[:answer].rstrip("ABCDEFGHIJ .．。\t") + "."):
        cuts.add(answer)
    starts = sorted(cuts)
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        if line.text[start:end].strip():
            # What is cut off belongs to a question that will be skipped as too long.
            yield line[start:end][: 2 * MAX_QUESTION_LENGTH]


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
    if not first:
        return
    start = 0
    for count in range(int(first[2]) + 1, int(first[2]) + 200):
        label = re.escape(f"{first[1]}{count}{first[3]}")
        match = re.compile(rf"(?<![\d.]){label}(?!\d)").search(text, start)
        if not match or not (DRAWN_GAP.search(piece := text[start : match.start()]) or option_labels(piece)):
            return
        yield (start := match.start())
