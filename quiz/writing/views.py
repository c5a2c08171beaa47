from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render

from quiz.accounts.access import Request, current_user
from quiz.system.consultations import consultation
from quiz.system.refusals import Refusal
from quiz.writing.advice import check, suggest
from quiz.writing.forms import MAX_LENGTH, CheckForm, SuggestionForm


def helper(request: Request) -> HttpResponse:
    checking = request.POST.get("task") == "check"
    form = (CheckForm if checking else SuggestionForm)(request.POST or None, use_required_attribute=False)
    context: dict[str, Any] = {"form": form, "limit": MAX_LENGTH}
    status = 200
    if form.is_valid():
        text = form.cleaned_data["text"]
        try:
            with consultation(current_user(request), [text]):
                if checking:
                    context["check"] = check(text)
                else:
                    rows = suggest(text)
                    context |= {"rows": rows, "shown": rows[0]}
        except ValidationError as error:
            form.add_error("text", error)
        except Refusal as refusal:
            context["refusal"], status = str(refusal), refusal.status
    return render(request, "writing/helper.html", context, status=status)
