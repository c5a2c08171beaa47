"""Reads a table with one question a row."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from quiz.problems.labels import LETTERS

from .drafts import Idioms, Reading, Skipped, bounded, excerpt
from .html_text import without_html
from .interpret import interpret
from .limits import check_problem_count
from .marked import Line, Marked
from .options import labels, take_options
from .paper import read_paper
from .questions import Question
from .row_headers import TITLE_ROWS, Row, columns_of, has_header
from .row_joining import whole_rows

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
    check_problem_count(len(rows) - TITLE_ROWS)
    reading = Reading()
    columns: list[str] = []
    for row in whole_rows(rows) if headed else rows:
        where = f"{sheet} {_('Row %(number)d') % {'number': row.number}}".strip()
        text = " ".join(filter(None, row.texts))
        if header := columns_of(row):
            columns = header
        elif not columns and row.number == rows[0].number and (headed or _by_position(row) is None):
            reading.title = text[:60]
        elif names := (columns if headed else _by_position(row)):
            reading.add(interpret(_question(where, names, row), idioms))
        else:
            reading.add(Skipped(where, _("It is not a question."), excerpt(text), bounded(text)))
    return reading


def _by_position(row: Row) -> list[str] | None:
    texts = row.texts
    body = next((i for i, text in enumerate(texts) if text and not text.rstrip(".、").isdigit()), len(texts))
    key = next((i for i in range(body + 3, len(texts)) if re.fullmatch("[A-Ja-j]", texts[i])), None)
    if key is None or key - body > len(LETTERS) + 1 or len(texts[body]) < 5:
        return None
    return [*[""] * body, "body", *LETTERS[: key - body - 1], "key", "explanation"]


def _question(where: str, columns: list[str], row: Row) -> Question:
    # Our own header vouches for the text. Other question banks export theirs as HTML.
    if "idioms" not in columns:
        row = replace(row, cells=[without_html(cell) for cell in row.cells])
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
        options = _options_in(_cells_under("options", columns, row))
    elif not options and "distractor" in cells and "key" in cells:
        wrong = _cells_under("distractor", columns, row)
        # Sorted, or the key would always stand first.
        options = sorted(filter(None, [cells["key"], *wrong]), key=lambda option: option.text)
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


def _cells_under(name: str, columns: list[str], row: Row) -> list[Marked]:
    return [cell.strip() for column, cell in zip(columns, row.cells, strict=False) if column == name]


def _options_in(cells: list[Marked]) -> list[Marked]:
    """The cells under 选项, which hold all the options in one or one each."""
    filled = [index for index, cell in enumerate(cells) if cell]
    together = take_options(cells[filled[0]])[1] or _listed(cells[filled[0]])
    # One more cell beside a full list is a note.
    if len(filled) == 1 or len(filled) == 2 < len(together):
        return together
    return take_options(Marked.join(cells, "\n"))[1] or cells[: filled[-1] + 1]


def _unlabelled(cell: Marked, index: int) -> Marked:
    found = labels(cell.text[:8])
    is_labelled = found and found[0].start == 0 and found[0].index == index and found[0].punctuated
    return cell[found[0].end :].strip() if is_labelled else cell


def _listed(cell: Marked) -> list[Marked]:
    separator = next((s for s in ("\n", r"\|", "[；;]", "[、，,/]") if re.search(s, cell.text)), r"\s+")
    return [option.strip() for option in cell.sub(re.compile(separator), "\n").lines() if option.text.strip()]
