from typing import Any

from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render

from quiz.accounts.access import Request, current_user, idempotent
from quiz.system.consultations import consultation
from quiz.system.refusals import Refusal
from quiz.writing.advice import fillings, suggest
from quiz.writing.forms import MAX_LENGTH, CheckForm, SuggestionForm
from quiz.writing.proofreading import Verdicts, check
from quiz.writing.text import with_replacement

_signer = signing.Signer(salt="verdicts")


@idempotent
def helper(request: Request) -> HttpResponse:
    """Nothing is stored: a long check sends its verdicts so far with each reply, and gets them back."""
    data = request.POST.dict()
    if "put" in data:
        data |= {"task": "check", "text": with_replacement(data.get("text", ""), data["put"])}
    checking = data.get("task") == "check"
    form = (CheckForm if checking else SuggestionForm)(data or None, use_required_attribute=False)
    context: dict[str, Any] = {"form": form, "limit": MAX_LENGTH}
    status = 200
    if form.is_valid():
        text = form.cleaned_data["text"]
        try:
            with consultation(current_user(request), [text]):
                if checking:
                    found = check(text, _verdicts(data.get("verdicts", "")) if request.htmx else None)
                    signed = _signer.sign_object(found.verdicts, compress=True)
                    context |= {"check": found, "text": text, "verdicts": signed}
                else:
                    rows = suggest(text)
                    context |= {"rows": rows, "shown": rows[0], "fillings": fillings(data["text"], rows)}
        except ValidationError as error:
            form.add_error("text", error)
        except Refusal as refusal:
            context["refusal"], status = str(refusal), refusal.status
    goes_on = request.htmx.target == "check" and "check" in context
    return render(request, "writing/check.html" if goes_on else "writing/helper.html", context, status=status)


def _verdicts(signed: str) -> Verdicts:
    try:
        return _signer.unsign_object(signed)
    except signing.BadSignature:
        return {}
