from collections.abc import Sequence
from functools import partial
from typing import Any

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.module_loading import import_string
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from quiz.accounts.access import Request, current_user
from quiz.idioms.comparing import compare, groups_with, named_idioms
from quiz.idioms.forms import SearchForm
from quiz.idioms.models import MOST_COMPARED, ConfusableGroup, Level, OriginKind, Variant
from quiz.idioms.queries import core_idioms, entries_for, find_entry, idioms_with_stories
from quiz.idioms.search import MAX_QUERY_LENGTH, in_order, search

PAGE_SIZE = 30


@require_safe
@vary_on_headers("HX-Request", "HX-Target")
def index(request: Request) -> HttpResponse:
    template = "idioms/results.html" if request.htmx.target == "results" else "idioms/search.html"
    return render(request, template, _search_context(request, SearchForm(request.GET)))


@require_safe
@vary_on_headers("HX-Request", "HX-Target")
def entry(request: Request, text: str) -> HttpResponse:
    idiom = find_entry(text)
    if idiom is None:
        context = _search_context(request, SearchForm({"q": text[:MAX_QUERY_LENGTH]}))
        return render(request, "idioms/search.html", context | {"unknown": True}, status=404)
    if idiom.text != text:
        return redirect(idiom)
    in_dialog = request.htmx.target == "lookup-entry"
    entries = entries_for(synonym["idiom"] for synonym in idiom.synonyms)
    context = {
        "idiom": idiom,
        "in_dialog": in_dialog,
        "synonyms": [s | {"entry": entries.get(s["idiom"], s["idiom"])} for s in idiom.synonyms],
        "standard": find_entry(idiom.standard_spelling) if idiom.standard_spelling else None,
        "groups": groups_with([idiom.text]),
        "variants": idiom.variants.order_by("text"),
        "variant_of": Variant.objects.filter(text=idiom.text).select_related("idiom").first(),
    }
    return render(request, "idioms/article.html" if in_dialog else "idioms/entry.html", context)


@require_safe
def comparison(request: Request) -> HttpResponse:
    """The idioms that `q` names; without any, the groups that learners often confuse."""
    query = " ".join(request.GET.getlist("q"))[: 2 * MAX_QUERY_LENGTH]
    idioms, unknown = named_idioms(query)
    context: dict[str, Any] = {"query": query, "unknown": unknown, "most": MOST_COMPARED}
    if 2 <= len(idioms) <= MOST_COMPARED:
        context |= {"comparison": compare(idioms), "compared": " ".join(idiom.text for idiom in idioms)}
    else:
        groups = groups_with([idioms[0].text]) if len(idioms) == 1 else []
        context["page"] = _page(request, groups or ConfusableGroup.objects.all())
    return render(request, "idioms/comparison.html", context)


@require_safe
def level(request: Request, number: int) -> HttpResponse:
    if number not in Level.values:
        raise Http404
    context = {"levels": Level, "current": Level(number), "page": _page(request, core_idioms(number))}
    return render(request, "idioms/level.html", context)


@require_safe
def stories(request: Request, kind: str) -> HttpResponse:
    if kind not in OriginKind.values:
        raise Http404
    page = _page(request, idioms_with_stories(kind))
    return render(
        request, "idioms/stories.html", {"kinds": OriginKind, "current": OriginKind(kind), "page": page}
    )


def _search_context(request: Request, form: SearchForm) -> dict[str, Any]:
    context: dict[str, Any] = {"form": form, "levels": Level, "kinds": OriginKind}
    if not form.is_valid() or not form.cleaned_data["q"]:
        return context
    named, unknown = named_idioms(form.cleaned_data["q"])
    if 2 <= len(named) <= MOST_COMPARED and not unknown:
        return context | {
            "query": form.cleaned_data["q"],
            "idioms": named,
            "page": _page(request, named),
            "may_compare": True,
        }
    matches = search(
        form.cleaned_data["q"], partial(import_string(settings.DESCRIPTION_SEARCH), current_user(request))
    )
    found = matches.meanings if form.cleaned_data["meaning"] else matches.by_spelling + matches.meanings
    page = _page(request, list(dict.fromkeys(found or matches.near)))
    return context | {
        "query": form.cleaned_data["q"],
        "matches": matches,
        "page": page,
        "idioms": in_order(page),
    }


def _page(request: Request, items: QuerySet[Any] | Sequence[Any]) -> Page:
    return Paginator(items, PAGE_SIZE).get_page(request.GET.get("page"))
