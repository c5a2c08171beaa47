"""Replies that several views give."""

from io import BytesIO

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from quiz.classes.logins import Slip
from quiz.classes.models import Classroom


def confirmation(request: HttpRequest, question: str, effect: str, button: str, back: str) -> HttpResponse:
    """Ask before something that cannot be undone. The page posts to its own address."""
    context = {"question": question, "effect": effect, "button": button, "back": back}
    return render(request, "classes/confirm.html", context)


def slips_page(request: HttpRequest, classroom: Classroom, slips: list[Slip]) -> HttpResponse:
    address = request.build_absolute_uri(reverse("classes:home"))
    context = {"classroom": classroom, "slips": slips, "address": address}
    return render(request, "classes/slips.html", context)


def excel_download(content: bytes, title: str) -> FileResponse:
    name = "".join(c if c.isalnum() or c in " ()（）-" else "_" for c in title[:60])
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    return FileResponse(BytesIO(content), as_attachment=True, filename=f"{name}.xlsx", content_type=kind)
