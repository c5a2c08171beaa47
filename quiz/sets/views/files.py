"""Printing and downloading."""

from collections.abc import Sequence
from io import BytesIO

from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render

from quiz.accounts.access import UserRequest, teacher_required
from quiz.papers.exporting import KeyedProblem, examples, to_excel, to_json_lines, to_word

from .sets import open_set

_OFFICE = "application/vnd.openxmlformats-officedocument"


@teacher_required
def print_set(request: UserRequest, pk: int) -> HttpResponse:
    problem_set, cards = open_set(request, pk)
    context = {"problem_set": problem_set, "cards": cards, "with_key": "key" in request.GET}
    return render(request, "sets/print.html", context)


@teacher_required
def export(request: UserRequest, pk: int, extension: str) -> HttpResponseBase:
    problem_set, cards = open_set(request, pk)
    keyless = "no-key" in request.GET
    problems = [KeyedProblem(card.shape) if keyless else card.keyed for card in cards]
    return _download(problem_set.title, problems, extension)


@teacher_required
def template(request: UserRequest, extension: str) -> HttpResponseBase:
    return _download(examples.TITLE, examples.EXAMPLES, extension)


def _download(title: str, problems: Sequence[KeyedProblem], extension: str) -> FileResponse:
    if extension == "docx":
        data, kind = to_word(title, problems), f"{_OFFICE}.wordprocessingml.document"
    elif extension == "xlsx":
        data, kind = to_excel(title, problems), f"{_OFFICE}.spreadsheetml.sheet"
    elif extension == "jsonl":
        data, kind = to_json_lines(problems), "application/jsonl"
    else:
        raise Http404
    name = "".join("_" if character in '\\/:*?"<>|' else character for character in title[:60])
    return FileResponse(BytesIO(data), as_attachment=True, filename=f"{name}.{extension}", content_type=kind)
