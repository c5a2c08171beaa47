"""A row of a table, and what a header row says that each column holds."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from quiz.problems.labels import LETTERS

from .limits import ImportRefused
from .marked import Marked

_COLUMNS = {
    "number": "题号|序号|编号|no|number|id|#",
    "kind": "题型|类型|题目类型|试题类型|type|kind",
    "body": "题干|题目|试题|问题|题目内容|试题内容|题干内容|试题题干|句子"
    "|question|questiontext|text|stem|sentence",
    "passage": "材料|文段|语段|阅读材料|passage",
    "options": "选项|备选项|options|choices",
    "key": "答案|正确答案|参考答案|标准答案|正确选项|解答|正解"
    "|answer|key|correct|correctanswer|correctoption|answerkey",
    "distractor": r"(?:错误答案|错误选项|干扰项|干扰选项|wronganswer|incorrectanswer|distractor)\d?",
    "explanation": "解析|答案解析|试题解析|题目解析|详解|解释|explanation|feedback",
    "idioms": "成语|考查成语|考查的成语|加点成语|加点词|idioms?",
}
_OPTION_COLUMN = re.compile(
    r"(?:选项|备选项?|答案|option|choice|answer)?([a-j])(?:选项|项)?|(?:选项|option|choice|answer)(10|[1-9])"
)
TITLE_ROWS = 20


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[Marked]
    # The columns in which the cell is merged with the one above.
    merged: frozenset[int] = frozenset()

    @property
    def texts(self) -> list[str]:
        return [cell.text.strip() for cell in self.cells]


def has_header(rows: list[Row]) -> bool:
    return any(map(columns_of, rows[:TITLE_ROWS]))


def columns_of(row: Row) -> list[str] | None:
    """What each column holds, if this row names them."""
    if sum(0 < len(text) <= 40 for text in row.texts) < 2:
        return None
    names = [column_named(text) for text in row.texts]
    for index, text in enumerate(row.texts):
        # One title may stand over a column for each option.
        if index and not text and names[index - 1] == "options":
            names[index] = "options"
    if "body" not in names and {"A", "B", "key"} <= set(names) and names.index("key") > names.index("B"):
        raise ImportRefused(_("The table has options but no column of questions. Name that column 题干."))
    # A grid of keys also has rows that start 题目 and 答案.
    return names if "body" in names and {"key", "options", "A"} & set(names) else None


def column_named(title: str) -> str:
    if len(title) > 40:
        return ""
    title = re.sub(r"(?i)[（(]([a-j]|[1-9])[）)]", r"\1", title)
    title = re.sub(r"[（(].*[）)]|[\s*_.．:：\"'-]", "", title.lower())
    if option := _OPTION_COLUMN.fullmatch(title):
        return option[1].upper() if option[1] else LETTERS[int(option[2]) - 1]
    return next((name for name, titles in _COLUMNS.items() if re.fullmatch(titles, title)), "")
