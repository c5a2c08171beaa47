"""The gradebook and an assignment's answers as Excel files."""

from collections.abc import Sequence
from io import BytesIO

from django.utils.translation import gettext as _
from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from quiz.classes.reports import Paper, Report
from quiz.classes.results import Gradebook
from quiz.papers.cells import write_text
from quiz.problems.keys import Choice, Key, is_given_up
from quiz.problems.labels import letter

# A float is a share, and is shown as a percentage.
Row = Sequence[str | int | float | None]


def gradebook_file(book: Gradebook) -> bytes:
    """A cell is empty where the pupil has not finished, so that Excel's averages leave it out."""
    heading = [_("Name"), _("Username"), *(a.title for a in book.assignments), _("Share right")]
    pupils: list[Row] = [
        [line.member.name, line.member.pupil.username, *(r.score for r in line.results), line.share]
        for line in book.lines
    ]
    below: list[Row] = [
        [_("Out of"), None, *(assignment.full_marks for assignment in book.assignments)],
        [
            _("System"),
            None,
            *(_system_score(r.system_score, r.compared, r.uncompared) for r in book.system_results),
        ],
    ]
    return workbook_file({_("Gradebook"): [heading, *pupils, [], *below]})


def answers_file(report: Report) -> bytes:
    items = report.items
    heading: Row = [_("Name"), _("Username"), _("Score"), *(item.number for item in items)]
    answers: list[Row] = [heading]
    marks: list[Row] = [heading]
    for paper in report.papers:
        given = [paper.responses.get(item.pk) for item in items]
        answers.append([*_who(paper), *(choice_cell(r.choice) if r else None for r in given)])
        marks.append([*_who(paper), *(r.points if r else None for r in given)])
    compared = report.compared_marks
    score = _system_score(report.system_score, compared, report.full_marks - compared)
    system: Row = [_("System"), " ".join(report.model_versions), score]
    answers += [
        [],
        [_("Key"), None, report.full_marks, *(choice_cell(item.key) for item in items)],
        [*system, *(choice_cell(item.prediction.choice) if item.prediction else None for item in items)],
    ]
    marks += [
        [],
        [_("Share right"), None, None, *(on_item.share for on_item in report.item_reports)],
        [*system, *(item.system_points for item in items)],
        [_("Out of"), None, report.full_marks, *(item.worth for item in items)],
    ]
    sheets = {_("Marks"): marks, _("Answers given"): answers}
    return workbook_file(sheets | _blank_sheet(report))


def _blank_sheet(report: Report) -> dict[str, list[Row]]:
    """1 or 0 for each blank of the questions that have several written in, if there are any."""
    blanks = [(on_item.item, blank) for on_item in report.item_reports for blank in on_item.blanks]
    if not blanks:
        return {}
    columns = [
        {m.pk: int(pick.correct) for pick in blank.picks for m in pick.members} for _item, blank in blanks
    ]
    heading = [_("Name"), _("Username"), _("Score"), *(f"{item.number} ({b.number})" for item, b in blanks)]
    pupils: list[Row] = [[*_who(p), *(column.get(p.member.pk) for column in columns)] for p in report.papers]
    shares: Row = [_("Share right"), None, None, *(blank.share for _item, blank in blanks)]
    return {_("By blank"): [heading, *pupils, [], shares]}


def _who(paper: Paper) -> Row:
    return [paper.member.name, paper.member.pupil.username, paper.score if paper.is_finished else None]


def _system_score(score: int | None, compared: int, uncompared: int) -> int | str | None:
    """A bare number would be read as a score out of all the questions."""
    if score is None or not uncompared:
        return score
    return (
        _("%(score)d of the %(count)d that it can answer") % {"score": score, "count": compared}
        if compared
        else "—"
    )


def choice_cell(choice: Choice | Key) -> str:
    if isinstance(choice, int):
        return letter(choice)
    if is_given_up(choice):
        return _("I don’t know")
    return "；".join(blank if isinstance(blank, str) else "/".join(blank) for blank in choice)


def workbook_file(sheets: dict[str, list[Row]]) -> bytes:
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(number, column)
                if isinstance(value, str):
                    write_text(cell, value)
                    # Also after an edit.
                    cell.number_format = "@"
                else:
                    cell.value = value
                    cell.number_format = "0%" if isinstance(value, float) else "General"
        for column, cell in enumerate(sheet[1], 1):
            cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
            sheet.column_dimensions[get_column_letter(column)].width = 18 if cell.data_type == "s" else 10
        sheet.freeze_panes = "B2"
    file = BytesIO()
    workbook.save(file)
    return file.getvalue()
