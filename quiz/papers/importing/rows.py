"""Reads a table with one question a row."""

import re
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from quiz.problems.labels import LETTERS

from .drafts import Idioms, Reading, Skipped, bounded, excerpt
from .interpret import interpret
from .limits import ImportRefused, check_problem_count
from .marked import Line, Marked
from .options import labels, take_options
from .paper import read_paper
from .questions import Question

# What our own files write in the type column, and the form that each stands for.
FILL_IN, CORRECT_USE, WRONG_USE = "填空", "选出使用正确的", "选出使用错误的"
KINDS = {
    "cloze": FILL_IN,
    "correct": CORRECT_USE,
    "wrong": WRONG_USE,
    "plain": "选择题",
    "complete": "补全成语",
    "meaning": "根据意思写成语",
}
_FORMS = {kind: form for form, kind in KINDS.items()}

_COLUMNS = {
    "number": "题号|序号|编号|no|number|id|#",
    "kind": "题型|类型|题目类型|试题类型|type|kind",
    "body": "题干|题目|试题|问题|题目内容|试题内容|题干内容|试题题干|句子"
    "|question|questiontext|text|stem|sentence",
    "passage": "材料|文段|语段|阅读材料|passage",
    "options": "选项|备选项|options|choices",
    "key": "答案|正确答案|参考答案|标准答案|正确选项|answer|key|correct|correctanswer|answerkey",
    "explanation": "解析|答案解析|试题解析|题目解析|详解|解释|explanation|feedback",
    "idioms": "成语|考查成语|考查的成语|加点成语|加点词|idioms?",
}
_OPTION_COLUMN = re.compile(
    r"(?:选项|备选项?|答案|option|choice|answer)?([a-j])(?:选项|项)?|(?:选项|option|choice)(10|[1-9])"
)
_TITLE_ROWS = 20


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[Marked]

    @property
    def texts(self) -> list[str]:
        return [cell.text.strip() for cell in self.cells]


def has_header(rows: list[Row]) -> bool:
    return any(map(_header, rows[:_TITLE_ROWS]))


def is_headerless_table(rows: list[Row]) -> bool:
    """Rows that run question, options, key."""
    return sum(_by_position(row) is not None for row in rows[:30]) * 2 > len(rows[:30])


def read_rows(rows: list[Row], idioms: Idioms, sheet: str = "") -> Reading:
    rows = [row for row in rows if any(row.texts)]
    headed = has_header(rows)
    if not headed and not is_headerless_table(rows):
        joined = [(row.number, Marked.join(filter(None, row.cells), "\t")) for row in rows]
        reading = read_paper([Line(line, number) for number, text in joined for line in text.lines()], idioms)
        reading.skipped = [replace(s, where=f"{sheet} {s.where}".strip()) for s in reading.skipped]
        return reading
    check_problem_count(len(rows) - _TITLE_ROWS)
    reading = Reading()
    columns: list[str] = []
    for row in rows:
        where = f"{sheet} {_('Row %(number)d') % {'number': row.number}}".strip()
        text = " ".join(filter(None, row.texts))
        if header := _header(row):
            columns = header
        elif not columns and row is rows[0] and (headed or _by_position(row) is None):
            reading.title = text[:60]
        elif names := (columns if headed else _by_position(row)):
            reading.add(interpret(_question(where, names, row), idioms))
        else:
            reading.add(Skipped(where, _("It is not a question."), excerpt(text), bounded(text)))
    return reading


def _header(row: Row) -> list[str] | None:
    """What each column holds, if this row names them."""
    if sum(0 < len(text) <= 40 for text in row.texts) < 2:
        return None
    names = [_column(text) for text in row.texts]
    if "body" not in names and {"A", "B", "key"} <= set(names) and names.index("key") > names.index("B"):
        raise ImportRefused(_("The table has options but no column of questions. Name that column 题干."))
    # A grid of keys also has rows that start 题目 and 答案.
    return names if "body" in names and {"key", "options", "A"} & set(names) else None


def _column(title: str) -> str:
    if len(title) > 40:
        return ""
    title = re.sub(r"[（(].*[）)]|[\s*_.．:：\"'-]", "", title.lower())
    if option := _OPTION_COLUMN.fullmatch(title):
        return option[1].upper() if option[1] else LETTERS[int(option[2]) - 1]
    return next((name for name, titles in _COLUMNS.items() if re.fullmatch(titles, title)), "")


def _by_position(row: Row) -> list[str] | None:
    texts = row.texts
    body = next((i for i, text in enumerate(texts) if text and not text.rstrip(".、").isdigit()), len(texts))
    key = next((i for i in range(body + 3, len(texts)) if re.fullmatch("[A-Ja-j]", texts[i])), None)
    if key is None or key - body > len(LETTERS) + 1 or len(texts[body]) < 5:
        return None
    return [*[""] * body, "body", *LETTERS[: key - body - 1], "key", "explanation"]


def _question(where: str, columns: list[str], row: Row) -> Question:
    cells: dict[str, Marked] = {}
    for name, cell in zip(columns, row.cells, strict=False):
        if cell.text.strip():
            cells.setdefault(name, cell.strip())
    texts = {name: cell.text for name, cell in cells.items()}
    form = _FORMS.get(texts.get("kind", ""), "")
    body = cells.get("body", Marked())
    last = max((index for index, letter in enumerate(LETTERS) if letter in cells), default=-1)
    # An empty cell keeps its place, or the key's letter would point at the wrong option.
    options = [
        _unlabelled(cells.get(letter, Marked()), index) for index, letter in enumerate(LETTERS[: last + 1])
    ]
    if not options and "options" in cells:
        options = take_options(cells["options"])[1] or _listed(cells["options"])
    elif not options and not (form and "A" in columns):
        body, options = take_options(body)
    # Other question banks also say 填空 and 选择题, so only our own header vouches for the text.
    verbatim = bool(form) and "idioms" in columns
    passage = cells.get("passage", Marked())
    lettered = map("{}．{}".format, LETTERS, (option.bracketed() for option in options))
    return Question(
        where,
        body,
        options,
        passage=passage,
        heading=texts.get("kind", ""),
        keys=[texts["key"]] if "key" in texts else [],
        explanation=texts.get("explanation", ""),
        idioms=[idiom for idiom in re.split(r"[\s、；;/]+", texts.get("idioms", "")) if idiom],
        form=form if verbatim or form not in ("cloze", "plain") else "",
        key_sources=[f"{where}: {excerpt(texts['key'])}"] if "key" in texts else [],
        verbatim=verbatim,
        source="\n".join([passage.bracketed(), body.bracketed(), *lettered]),
    )


def _unlabelled(cell: Marked, index: int) -> Marked:
    found = labels(cell.text[:8])
    is_labelled = found and found[0].start == 0 and found[0].index == index and found[0].punctuated
    return cell[found[0].end :].strip() if is_labelled else cell


def _listed(cell: Marked) -> list[Marked]:
    separator = next((s for s in ("\n", r"\|", "[；;]", "[、，,/]") if re.search(s, cell.text)), r"\s+")
    return [option.strip() for option in cell.sub(re.compile(separator), "\n").lines() if option.text.strip()]
