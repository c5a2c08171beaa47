"""Searching the dictionary by characters, pinyin, initials, wildcards or meaning."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import reduce
from operator import and_, or_

from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Greatest

from quiz.idioms.corrections import mended_headword, misspellings
from quiz.idioms.meanings import described_by, fused
from quiz.idioms.models import COMMON, SHORTEST_IDIOM, Idiom, Variant
from quiz.idioms.queries import entries_for
from quiz.idioms.script import to_simplified
from quiz.idioms.search_keys import NEUTRAL_TONE, TONE_MARKS, decomposed

MAX_QUERY_LENGTH = 100
MAX_WILDCARD_RUNS = 4
FIRST_SCREEN, DESCRIBED = 10, 20
_HAN = re.compile("[〇㐀-鿿𠀀-𲎯]")
# Shorter than this, too many idioms are one character away.
_SHORTEST_NEAR_MISS, _LONGEST_NEAR_MISS = 4, 16


@dataclass(frozen=True)
class Matches:
    """Primary keys of idioms, best first."""

    by_spelling: list[int]
    by_meaning: list[int]
    # One character away from the query; looked for only when nothing matches.
    near: list[int]
    # Ranked by how well the query describes them, whether or not they have all its words.
    described: list[int] = field(default_factory=list)

    @property
    def meanings(self) -> list[int]:
        return list(dict.fromkeys(self.described + self.by_meaning))


def search(query: str, ask_model: Callable[[str, int], list[str]] | None = None) -> Matches:
    """`ask_model` gives idioms for a Chinese description."""
    query = unicodedata.normalize("NFKC", query).lower().strip()
    matches = _search(query, ask_model)
    # A question mark at the end may be a wildcard, or just punctuation.
    statement = query.rstrip("? ")
    if statement != query and len(statement) >= SHORTEST_IDIOM and not matches.by_spelling:
        return _search(statement, ask_model)
    return matches


def _search(query: str, ask_model: Callable[[str, int], list[str]] | None) -> Matches:
    chinese = bool(_HAN.search(query))
    pattern = re.sub(r"\*+", "*", "".join(c for c in query if c.isalnum() or c in "?*"))
    if "?" in pattern or "*" in pattern:
        return Matches(_ranked([_wildcard_match(pattern, chinese)]), [], [])
    if not pattern:
        return Matches([], [], [])
    by_spelling = _ranked(_character_matches(pattern) if chinese else _pinyin_matches(query))
    by_meaning = _ranked([_meaning_match(query) & ~Q(text__in=misspellings())])
    near = _ranked(_near_misses(pattern)) if chinese and not (by_spelling or by_meaning) else []
    if (
        near
        or len(by_spelling) >= FIRST_SCREEN
        or (by_spelling and len(pattern) >= _SHORTEST_NEAR_MISS and chinese)
    ):
        return Matches(by_spelling, by_meaning, near)
    rankings = [described_by(query, DESCRIBED)]
    if ask_model and chinese and rankings[0] and not by_spelling:
        texts = ask_model(to_simplified(query), DESCRIBED)
        entries = entries_for(text for text in texts if text not in misspellings())
        rankings.append([entries[text].pk for text in texts if text in entries])
    return Matches(by_spelling, by_meaning, near, fused(rankings)[:DESCRIBED])


def in_order(keys: Iterable[int]) -> list[Idiom]:
    keys = list(keys)
    idioms = Idiom.objects.in_bulk(keys)
    return [idioms[key] for key in keys if key in idioms]


def _ranked(tiers: list[Q]) -> list[int]:
    """Idioms that meet any of the conditions: by the first that they meet, then commonest first."""
    if not tiers:
        return []
    tier = Case(*(When(condition, then=number) for number, condition in enumerate(tiers)))
    commonness = Case(When(literal="", then=F("frequency")), default=Greatest("frequency", COMMON))
    matching = Idiom.objects.filter(reduce(or_, tiers))
    order = [tier] if len(tiers) > 1 else []
    return list(matching.order_by(*order, commonness.desc(), "pk").values_list("pk", flat=True))


def _character_matches(characters: str) -> list[Q]:
    forms = {characters, to_simplified(characters), mended_headword(characters).replace("，", "")}
    exact = _any(
        Q(search_characters__startswith=f"{form} ") | Q(search_characters__endswith=f" {form}")
        for form in forms
    )
    inside = _any(Q(search_characters__contains=form) for form in forms)
    return [
        exact,
        _having_variant(Variant.objects.filter(text__in=forms)),
        inside | _having_variant(Variant.objects.filter(_any(Q(text__contains=form) for form in forms))),
    ]


def _having_variant(variants: QuerySet[Variant]) -> Q:
    return Q(pk__in=variants.values("idiom"))


def _pinyin_matches(query: str) -> list[Q]:
    # j, q, x and y are never followed by a true u, so ü is written u there.
    typed = re.sub("(?<=[jqxy])v", "u", decomposed(query))
    letters = re.sub("[^a-z]", "", typed)
    if not letters or any(c.isalpha() and not c.isascii() for c in typed):
        return []
    plain = letters.replace("v", "u")
    # The plain comparison comes first, and spares most rows the regular expression.
    toneless, toned, whole = (
        Q(search_letters__contains=plain) & Q(search_syllables__regex=pattern)
        for pattern in (
            _syllables(typed, tones=False),
            _syllables(typed, tones=True),
            # `ma` may be the start of `mao`, but 马 comes first.
            _syllables(typed, tones=True) + "((?<=[1-5])|[1-5])",
        )
    )
    initials = {letters, re.sub("(?<=[zcs])h", "", letters)}
    # A wrong tone lowers an idiom's place but does not hide it.
    return [
        Q(search_letters=plain) & toned,
        (Q(search_letters=plain) & toneless) | Q(search_initials__in=initials),
        whole,
        toned,
        toneless | _any(Q(search_initials__startswith=form) for form in initials),
    ]


def _syllables(typed: str, tones: bool) -> str:
    """A pattern for `search_syllables`, as `hua4she2`, that starts at a syllable and may end within one."""
    pattern = "(^|[1-5])"
    for part in re.findall("[a-z\u0300-\u030c]|[^a-z\u0300-\u030c]+", typed.lstrip(" '0123456789")):
        if part in TONE_MARKS:
            pattern += f"(?=[a-z]*{TONE_MARKS[part]})" if tones else ""
        elif part.isascii() and part.isalpha():
            pattern += "[1-5]?" + ("[uv]" if part == "u" else part)
        elif tones and part[0] in "012345":
            pattern += part[0].replace("0", NEUTRAL_TONE)
        else:
            pattern += "[1-5]"
    return pattern


def _wildcard_match(pattern: str, chinese: bool) -> Q:
    """`?` is one character or initial, and `*` any number of them."""
    if not chinese:
        pattern = re.sub("[^a-z?*]", "", decomposed(pattern))
        return _like("search_initials", pattern) | _like("search_letters", pattern.replace("v", "u"))
    return _any(_like("search_characters", form) for form in {pattern, to_simplified(pattern)})


def _like(column: str, pattern: str) -> Q:
    pieces = [Q((f"{column}__contains", piece)) for piece in re.findall(r"[^?*]+", pattern)]
    expression = pattern.replace("*", "[^ ]*").replace("?", "[^ ]")
    return reduce(and_, [*pieces, Q((f"{column}__regex", f"(^| ){expression}( |$)"))])


def _meaning_match(query: str) -> Q:
    return reduce(and_, map(_word_match, dict.fromkeys(re.findall(r"[^\W_]+", query))))


def _word_match(word: str) -> Q:
    if _HAN.search(word):
        return _any(Q(definition__contains=form) for form in {word, to_simplified(word)})
    return _any(
        Q((f"{column}__icontains", word)) & Q((f"{column}__iregex", f"(^|[^a-z]){word}"))
        for column in ("english", "literal")
    )


def _near_misses(characters: str) -> list[Q]:
    text = to_simplified(characters)
    if not _SHORTEST_NEAR_MISS <= len(text) <= _LONGEST_NEAR_MISS:
        return []
    return [_any(_like("search_characters", f"{text[:i]}?{text[i + 1 :]}") for i in range(len(text)))]


def _any(conditions: Iterable[Q]) -> Q:
    return reduce(or_, conditions)
