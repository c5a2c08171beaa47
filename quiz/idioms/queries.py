from collections.abc import Iterable

from quiz.idioms.models import Idiom, Variant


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
