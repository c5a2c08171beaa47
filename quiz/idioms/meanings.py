"""Ranking idioms by a description in everyday Chinese or English: BM25 over their meanings."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import snowballstemmer

from quiz.idioms.cedict import glosses_of
from quiz.idioms.corrections import misspellings
from quiz.idioms.models import OCCASIONAL, Idiom, MeaningPage
from quiz.idioms.script import to_simplified
from quiz.prepared import insert

# BM25's saturation of repeated terms, and how far it discounts long texts.
K1, B = 1.2, 0.4
IDIOMS_PER_TERM = 300
# What a term counts for, against 1 for a word of the meaning itself.
CHARACTER_WEIGHT, TRANSLATED_WEIGHT = 0.35, 0.3
_STOP_WORDS = frozenset(
    """
    a an the to of in on at by for with from as and or is are was be been being it its that this who
    which s one ones someone something somebody oneself person people you your yourself he his they
    their them i my me when very so do does doing have has idiom fig lit describe describing describes
    mean meaning means
    """.split()  # noqa: SIM905
)
_FRAMING = re.compile("形容|比喻|表示|描述|描写|意思是|用来|的?成语|的样子|非常|十分|特别|[的地得了很]")


def store_meaning_index() -> None:
    """Index the idioms in use. A description is not meant to find one that nobody knows, or a misspelling."""
    rows = Idiom.objects.exclude(text__in=misspellings()).values(
        "pk", "text", "definition", "english", "literal", "frequency", "level", "synonyms"
    )
    in_use = [row for row in rows if row["english"] or row["frequency"] >= OCCASIONAL]
    english = glosses_of(set().union(*map(_related_words, in_use))) | {
        row["text"]: row["english"] for row in in_use
    }
    glosses = {word: set(_english_terms(gloss)) for word, gloss in english.items()}
    postings: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for terms_of in (_in_chinese, lambda row: _in_english(row, glosses)):
        documents = [terms_of(row) for row in in_use]
        mean_length = sum(sum(terms.values()) for terms in documents) / max(1, len(documents))
        for row, terms in zip(in_use, documents, strict=True):
            damping, prior = K1 * (1 - B + B * sum(terms.values()) / mean_length), _commonness(row)
            for term, count in terms.items():
                postings[term].append((prior * count / (count + damping), row["pk"]))
    pages: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for term, found in postings.items():
        pages[_heading(term)][term] = _best(found, len(in_use))
    MeaningPage.objects.all().delete()
    insert(MeaningPage, (MeaningPage(heading=heading, postings=page) for heading, page in pages.items()))


def described_by(description: str, count: int) -> list[int]:
    """The ids of the idioms whose meaning shares most with the description, best first."""
    terms = _chinese_terms(to_simplified(description)) | dict.fromkeys(_english_terms(description), 1.0)
    scores: dict[int, float] = defaultdict(float)
    pages = dict(
        MeaningPage.objects.filter(heading__in=set(map(_heading, terms))).values_list("heading", "postings")
    )
    for term, weight in terms.items():
        idioms = pages.get(_heading(term), {}).get(term, [])
        for pk, score in zip(idioms[::2], idioms[1::2], strict=True):
            scores[pk] += weight * score
    return sorted(scores, key=lambda pk: -scores[pk])[:count]


def fused(rankings: Iterable[list[int]]) -> list[int]:
    """Reciprocal rank fusion: what several rankings place high comes first."""
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, pk in enumerate(ranking):
            scores[pk] += 1 / (rank + 5)
    return sorted(scores, key=lambda pk: -scores[pk])


def _heading(term: str) -> str:
    """Terms that begin alike share a row: one for each would take seconds longer to store."""
    return term[:3] if term.isascii() else term[0]


def _best(found: list[tuple[float, int]], total: int) -> list[int]:
    idf = math.log(1 + (total - len(found) + 0.5) / (len(found) + 0.5))
    best = sorted(found, reverse=True)[:IDIOMS_PER_TERM]
    return [number for score, pk in best for number in (pk, round(100 * idf * score))]


def _commonness(row: Mapping[str, Any]) -> float:
    return 1 + 0.07 * math.log1p(row["frequency"]) + 0.3 * bool(row["level"])


def _in_chinese(row: Mapping[str, Any]) -> dict[str, float]:
    return dict.fromkeys(_chinese_terms(f"{row['text']}。{row['definition']}"), 1.0)


def _in_english(row: Mapping[str, Any], glosses: Mapping[str, set[str]]) -> dict[str, float]:
    """With the English of its near-synonyms and of the definition's words, since one gloss has few."""
    terms: dict[str, float] = defaultdict(
        float, Counter(_english_terms(f"{row['english']} {row['literal']}"))
    )
    for word in _related_words(row):
        for term in glosses.get(word, ()):
            terms[term] += TRANSLATED_WEIGHT
    return terms


def _related_words(row: Mapping[str, Any]) -> set[str]:
    # 不快乐 must not be found as happy.
    definition = re.sub("[不没无]..", "。", row["definition"])
    runs = {definition[i : i + n] for n in (2, 4) for i in range(len(definition) - n + 1)}
    return runs | {synonym["idiom"] for synonym in row["synonyms"]}


def _chinese_terms(text: str) -> dict[str, float]:
    """Characters and pairs of them, so that no segmenter is needed."""
    # 高兴不起来 is 不高兴.
    text = re.sub("(..)不起来", r"不\1", text)
    runs = re.findall("[㐀-鿿]+", _FRAMING.sub(" ", text))
    characters = dict.fromkeys("".join(runs), CHARACTER_WEIGHT)
    pairs = (
        # A negated pair is a term of its own: 高兴 must not find 不高兴.
        run[i - (run[i - 1 : i] == "不") : i + 2]
        for run in runs
        for i in range(len(run) - 1)
    )
    return characters | dict.fromkeys(pairs, 1.0)


def _english_terms(text: str) -> list[str]:
    return [_stem(word) for word in re.findall("[a-z]{1,30}", text.lower()) if word not in _STOP_WORDS]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer keeps state, so threads must not share one.
    return snowballstemmer.stemmer("english").stemWord(word)
