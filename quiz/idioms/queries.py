from collections.abc import Iterable

from django.db.models import QuerySet

from quiz.idioms.corrections import mended_headword
from quiz.idioms.models import Idiom, Variant
from quiz.idioms.script import to_simplified


def all_idiom_texts() -> set[str]:
    """Every spelling that the dictionary knows."""
    return {*Idiom.objects.values_list("text", flat=True), *Variant.objects.values_list("text", flat=True)}


def entries_for(texts: Iterable[str]) -> dict[str, Idiom]:
    """The entry of each text that has one, directly or as a variant spelling."""
    wanted = set(texts)
    entries = {idiom.text: idiom for idiom in Idiom.objects.filter(text__in=wanted)}
    variants = Variant.objects.filter(text__in=wanted - entries.keys()).select_related("idiom")
    return entries | {variant.text: variant.idiom for variant in variants}


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """The usual spelling of each text that is a variant."""
    return dict(Variant.objects.filter(text__in=set(texts)).values_list("text", "idiom__text"))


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
