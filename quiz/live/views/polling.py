"""One address serves a screen's page, and the scene alone to live.js, which says what it has `seen`."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def is_from_script(request: HttpRequest) -> bool:
    return "seen" in request.GET


def unchanged(request: HttpRequest, stamp: str) -> HttpResponse | None:
    return HttpResponse(status=204) if request.method == "GET" and request.GET.get("seen") == stamp else None


def show(request: HttpRequest, screen: str, scene: dict[str, Any]) -> HttpResponse:
    template = f"live/{screen}_scene.html" if is_from_script(request) else f"live/{screen}.html"
    return render(request, template, scene)
