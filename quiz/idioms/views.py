from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from quiz.accounts.access import Request
from quiz.idioms.queries import entries_for


def entry(request: Request, text: str) -> HttpResponse:
    idiom = entries_for([text]).get(text)
    if idiom is None:
        raise Http404
    if idiom.text != text:
        return redirect(idiom)
    return render(request, "idioms/entry.html", {"idiom": idiom})
