"""A game's report as an Excel file."""

from django.utils.translation import gettext as _

from quiz.classes.spreadsheets import Row, choice_cell, workbook_file
from quiz.live.reports import Paper, Report


def report_file(report: Report) -> bytes:
    """A cell is empty where the player did not vote."""
    items = report.items
    heading: Row = [_("Name"), _("Username"), _("Team"), _("Score"), *(item.number for item in items)]
    marks: list[Row] = [heading]
    answers: list[Row] = [heading]
    for paper in report.papers:
        votes = [paper.votes.get(item.pk) for item in items]
        marks.append([*_who(paper), *(vote.marks if vote else None for vote in votes)])
        answers.append([*_who(paper), *(choice_cell(vote.choice) if vote else None for vote in votes)])
    system: Row = [_("System"), " ".join(report.model_versions), None, None]
    marks += [
        [],
        [_("Out of"), None, None, report.full_marks, *(item.full_marks for item in items)],
        [_("Share right"), None, None, None, *(on_item.share for on_item in report.item_reports)],
        [_("Majority"), None, None, None, *(item.class_marks for item in items)],
        [*system, *(item.system_marks for item in items)],
    ]
    answers += [
        [],
        [_("Key"), None, None, None, *(choice_cell(item.key) for item in items)],
        [*system, *(choice_cell(item.prediction.choice) if item.prediction else None for item in items)],
    ]
    return workbook_file({_("Marks"): marks, _("Answers given"): answers})


def _who(paper: Paper) -> Row:
    player = paper.player
    return [player.name, player.username, player.get_team_display(), paper.score]
