"""Adding the idioms of a pasted text to a learner's own list."""

import re
from collections.abc import Iterator, Mapping

from django.db import transaction

from quiz.accounts.models import User
from quiz.idioms.corrections import misspellings
from quiz.idioms.models import SHORTEST_IDIOM, Idiom
from quiz.idioms.queries import entries_for
from quiz.idioms.script import to_simplified
from quiz.practice.models import Memory
from quiz.practice.rounds import take_turn

_HANZI = "[\u3400-\u9fff\U00020000-\U0003ffff]+"
_CLAUSES = re.compile(f"{_HANZI}(?:，{_HANZI})*")


def read_pasted(text: str) -> tuple[list[Idiom], list[str]]:
    """The entries that a text lists, and its words that have none. All but Chinese is skipped."""
    text = re.sub(" *[,，] *", "，", text.replace(":", "："))
    entries = _entries({word for run in _CLAUSES.findall(text) for word in _spellings(run)})
    words = []
    for line in text.splitlines():
        head = _words(line.partition("：")[0], entries)
        # In `画蛇添足：比喻……` a definition follows; in `动物：画蛇添足` the idioms do.
        words += head if entries.keys() & head else _words(line, entries)
    found = [entries[word] for word in words if word in entries]
    unknown = [word for word in words if word not in entries and len(word) >= SHORTEST_IDIOM - 1]
    return list(dict.fromkeys(found)), list(dict.fromkeys(unknown))


@transaction.atomic
def add_to_list(learner: User, idioms: list[Idiom]) -> int:
    """Returns how many were not in it yet."""
    take_turn(learner)
    known = learner.memories.filter(idiom__in=idioms)
    added = known.filter(in_list=False).update(in_list=True)
    ids = set(known.values_list("idiom", flat=True))
    new = [Memory(learner=learner, idiom=idiom, in_list=True) for idiom in idioms if idiom.pk not in ids]
    return added + len(Memory.objects.bulk_create(new))


def _spellings(run: str) -> Iterator[str]:
    """Everything in a run of clauses that `_words` may ask for."""
    clauses = run.split("，")
    for index, clause in enumerate(clauses):
        yield from (clause, "，".join(clauses[index : index + 2]), *_in_fours(clause))


def _words(line: str, entries: Mapping[str, Idiom]) -> list[str]:
    words = []
    for run in _CLAUSES.findall(line):
        clauses = run.split("，")
        while clauses:
            clause = clauses.pop(0)
            # Some idioms have a comma of their own, and some lists have nothing between their idioms.
            if clauses and f"{clause}，{clauses[0]}" in entries:
                words.append(f"{clause}，{clauses.pop(0)}")
            elif clause not in entries and entries.keys() >= set(_in_fours(clause)):
                words += _in_fours(clause)
            else:
                words.append(clause)
    return words


def _in_fours(clause: str) -> list[str]:
    return [clause[start : start + 4] for start in range(0, len(clause), 4)]


def _entries(words: set[str]) -> dict[str, Idiom]:
    """Like `find_entry`, for thousands of words at once. Nobody wants to study a known misspelling."""
    standard = misspellings()
    usual = {word: standard.get(to_simplified(word)) or to_simplified(word) for word in words}
    known = entries_for([*words, *usual.values()])
    entries = {word: entry for word in words if (entry := known.get(usual[word]) or known.get(word))}
    return entries | {i.traditional: i for i in Idiom.objects.filter(traditional__in=words - entries.keys())}
