"""Replies that several views give."""

import uuid
from io import BytesIO
from ipaddress import ip_address

from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import render
from django.urls import reverse

from quiz.classes.logins import Slip
from quiz.classes.models import Classroom


def confirmation(request: HttpRequest, question: str, effect: str, button: str, back: str) -> HttpResponse:
    """Ask before something that cannot be undone. The page posts to its own address."""
    context = {
        "question": question,
        "effect": effect,
        "button": button,
        "back": back,
        "form_token": uuid.uuid4(),
    }
    return render(request, "classes/confirm.html", context)


def slips_page(request: HttpRequest, classroom: Classroom, slips: list[Slip]) -> HttpResponse:
    address = request.build_absolute_uri(reverse("classes:home"))
    context = {"classroom": classroom, "slips": slips, "address": address, "is_local": is_local(request)}
    return render(request, "classes/slips.html", context)


def is_local(request: HttpRequest) -> bool:
    """Whether the site was opened by an address that works on no other computer."""
    host = split_domain_port(request.get_host())[0]
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def excel_download(content: bytes, title: str) -> FileResponse:
    name = "".join(c if c.isalnum() or c in " ()（）-" else "_" for c in title[:60])
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    return FileResponse(BytesIO(content), as_attachment=True, filename=f"{name}.xlsx", content_type=kind)
