"""A set as a sheet with one problem a row."""

from collections.abc import Sequence
from io import BytesIO

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from quiz.papers.cells import write_text
from quiz.papers.importing.named_form import form_name
from quiz.papers.importing.rows import KINDS
from quiz.problems.labels import LETTERS

from .layout import KeyedProblem

_WIDTHS = {"题型": 16, "题干": 60, "考查成语": 20, "答案": 12, "解析": 40, "材料": 40}
_OPTION_WIDTH = 26


def to_excel(title: str, problems: Sequence[KeyedProblem]) -> bytes:
    option_count = max([4, *(keyed.problem.choice_count for keyed in problems)])
    header = ["题型", "题干", *LETTERS[:option_count], "考查成语", "答案", "解析", "材料"]
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title = "题目"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate([[title], header, *(_row(keyed, option_count) for keyed in problems)], 1):
        for column, text in enumerate(row, 1):
            if text:
                cell = sheet.cell(number, column)
                write_text(cell, text)
                if number > 2:
                    cell.alignment = wrapped
                else:
                    cell.font = Font(bold=True)
    for column, name in enumerate(header, 1):
        sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(name, _OPTION_WIDTH)
    sheet.freeze_panes = "A3"
    kinds = ",".join(KINDS.values())
    sheet.add_data_validation(DataValidation(type="list", formula1=f'"{kinds}"', sqref="A3:A2002"))
    file = BytesIO()
    workbook.save(file)
    return file.getvalue()


def _row(keyed: KeyedProblem, option_count: int) -> list[str]:
    content = keyed.problem.to_json()
    idioms = "　".join(piece.idiom for piece in [*keyed.body, *keyed.options] if piece.idiom)
    body = content.get("question") or "\n".join(piece.label + piece.text for piece in keyed.body)
    options = [piece.text for piece in keyed.options]
    options += [""] * (option_count - len(options))
    notes = [idioms, keyed.key, keyed.explanation, content.get("passage", "")]
    return [KINDS[form_name(content)], body, *options, *notes]
