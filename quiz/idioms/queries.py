from collections.abc import Iterable

from django.db.models import QuerySet

from quiz.idioms.corrections import mended_headword
from quiz.idioms.models import Idiom, Variant
from quiz.idioms.script import to_simplified
from quiz.prepared import prepared


def all_idiom_texts() -> set[str]:
    """Every spelling that the dictionary knows."""
    return {*Idiom.objects.values_list("text", flat=True), *Variant.objects.values_list("text", flat=True)}


def entries_for(texts: Iterable[str]) -> dict[str, Idiom]:
    """The entry of each text that has one, directly or as a variant spelling."""
    wanted = set(texts)
    entries = {idiom.text: idiom for idiom in _idioms(list(wanted))}
    variants = _variants(list(wanted - entries.keys()))
    return entries | {variant.text: variant.idiom for variant in variants}


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """The usual spelling of each text that is a variant."""
    return {variant.text: variant.idiom.text for variant in _variants(list(set(texts)))}


def find_entry(text: str) -> Idiom | None:
    """The entry for a spelling in either script, a variant, or a headword that the package damaged."""
    spellings = [text, mended_headword(text), to_simplified(text)]
    entries = entries_for(spellings)
    found = next((entries[spelling] for spelling in spellings if spelling in entries), None)
    return found or Idiom.objects.filter(traditional=text).first()


def core_idioms(level: int) -> QuerySet[Idiom]:
    return Idiom.objects.filter(level=level).order_by("search_syllables", "text")


def idioms_with_stories(kind: str) -> QuerySet[Idiom]:
    return Idiom.objects.filter(origin_kind=kind).order_by("-frequency", "text")


@prepared
def _idioms(texts: list[str]) -> QuerySet[Idiom]:
    return Idiom.objects.filter(text__in=texts)


@prepared
def _variants(texts: list[str]) -> QuerySet[Variant]:
    return Variant.objects.filter(text__in=texts).select_related("idiom")
