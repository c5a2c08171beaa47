"""Aligns a list of answers with its questions, section by section.

A list is trusted only where its counts and numbers agree with the questions. Where they do not, every
question that it touches gets a doubt, and a key that has no number of its own is not given at all.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from typing import TypeVar

from django.utils.translation import gettext as _

from .answer_lists import ListedKey
from .blanks import has_gap
from .numbering import Section, order_of
from .questions import Question
from .written_keys import single_keys


@dataclass(eq=False)
class Numbered:
    """A question's place in its paper."""

    question: Question
    number: str
    section: Section = ()
    headings_above: int = 0
    # How many keys it takes when they are listed one after another.
    count_keys: Callable[[], int] = lambda: 1

    @property
    def is_choice(self) -> bool:
        return bool(self.question.options)

    @property
    def awaits_key(self) -> bool:
        """An essay may be missing from a list without putting the list in doubt."""
        question = self.question
        return not question.keys and (self.is_choice or has_gap(question.body.text))


@dataclass
class Match:
    """Some answers, and the questions that they are for."""

    touched: list[Numbered]
    given: list[tuple[Numbered, ListedKey]] = field(default_factory=list)
    left_over: list[ListedKey] = field(default_factory=list)
    # How they disagree, in words for the teacher.
    fault: str = ""


_MOST_PAIRINGS = 400
Item = TypeVar("Item", Numbered, ListedKey)


def align(questions: list[Numbered], entries: list[ListedKey]) -> list[Match]:
    listed: dict[Section, list[ListedKey]] = defaultdict(list)
    for entry in entries:
        listed[entry.section].append(entry)
    if () in listed:
        return _align_series(questions, entries)
    asked: dict[Section, list[Numbered]] = defaultdict(list)
    for section, group in groupby(questions, lambda question: question.section):
        asked[max((s for s in listed if set(s) <= set(section)), key=len, default=())] += group
    by_section = [match for section, own in listed.items() for match in _align_series(asked[section], own)]
    if any(question.awaits_key for question in asked[()]):
        # The list may leave out some of the headings, or have headings of its own.
        whole = _align_series(questions, entries)
        keyed = {question for match in whole for question, _entry in match.given}
        is_complete = not any(m.fault for m in whole) and all(q in keyed for q in questions if q.awaits_key)
        if is_complete or len(asked[()]) == len(questions):
            return whole
    return by_section


def _align_series(questions: list[Numbered], entries: list[ListedKey]) -> list[Match]:
    """Numbers may start again, in the paper or in the list."""
    if not questions:
        return [Match([], left_over=entries)]
    if not any(entry.number for entry in entries):
        return [_counted(_in_order(questions, entries))] if entries else []
    entries = _under_parent(questions, entries)
    loose = [entry for entry in entries if not entry.number]
    entries = [entry for entry in entries if entry.number]
    unnumbered = [question for question in questions if not question.number]
    matches = []
    if len(unnumbered) == len(questions):
        questions = [replace(q, number=str(n)) for n, q in enumerate(questions, 1)]
        if [q.number for q in questions] != list(dict.fromkeys(e.number.strip("()") for e in entries)):
            return [_refused(questions, loose + entries, _count_fault(len(questions), _count(entries)))]
    elif unnumbered and any(entry.key for entry in loose):
        matches, loose = [_in_order(unnumbered, loose)], []
    series = _series([question for question in questions if question.number])
    # Notes to the candidate are numbered too.
    series = [s for s in series if any(q.awaits_key or q.question.keys for q in s)] or series
    keys = [order_of(entry.number) for entry in entries if entry.key]
    if len(series) == 1 and len(set(keys)) == len(keys):
        entries = sorted(entries, key=lambda entry: order_of(entry.number))  # a list in columns
    lists = _series(entries)
    keyed = [listed for listed in lists if any(entry.key for entry in listed)]
    notes = [listed for listed in lists if not any(entry.key for entry in listed)]
    awaiting = [s for s in series if any(question.awaits_key for question in s)]
    if len(series) > len(keyed) == len(awaiting) > 0:  # the others are worked examples
        series = awaiting
    matches += _pair(series, keyed or notes)
    names = "".join(entry.key for entry in loose)
    if names and not re.search("[一1A甲]", names) and _could_be_swapped(series):
        # What stands above the keys may name a later section, in a way that we did not understand.
        for match in matches:
            match.fault = match.fault or _unnamed_section_fault()
    given = {question for match in matches for question, _entry in match.given}
    # A question that lost its number may have been counted by the list.
    for before, question, after in zip(questions, questions[1:], questions[2:], strict=False):
        if question.is_choice and question.awaits_key and question not in given and not question.number:
            for match in matches if before in given and after in given else []:
                match.fault = match.fault or _("The answer list has no key for %(numbers)s.") % {
                    "numbers": question.question.where
                }
    if keyed:
        matches += [replace(match, touched=[], fault="") for match in _pair(series, notes)]
    return matches + ([Match([], left_over=loose)] if loose else [])


def _under_parent(questions: list[Numbered], entries: list[ListedKey]) -> list[ListedKey]:
    """After a question with parts, (2) is its second part, and a key before (1) is its own."""
    parent, *parts = (question.number for question in questions)
    has_parts = bool(parts) and all(part.startswith(f"{parent}(") for part in parts)
    if has_parts and not any(entry.number[:1].isdigit() for entry in entries):
        return [replace(entry, number=parent + entry.number) for entry in entries]
    return entries


def _pair(series: list[list[Numbered]], lists: list[list[ListedKey]]) -> list[Match]:
    everyone = [question for questions in series for question in questions]
    if len(series) == len(lists):
        return [_by_number(*pair) for pair in zip(series, lists, strict=True)]
    fault = _unnamed_section_fault()
    if len(series) * len(lists) > _MOST_PAIRINGS:
        return [_refused(everyone, [entry for listed in lists for entry in listed], fault)]
    matches = []
    for listed in lists:
        tried = [_by_number(questions, listed) for questions in series]
        fitting = tried if len(series) == 1 else [m for m in tried if not m.fault and _kinds_agree(m)]
        if len(fitting) != 1 and len({q.number for q in everyone}) == len(everyone):
            fitting = [_by_number(everyone, listed)]
        matches.append(fitting[0] if len(fitting) == 1 else _refused(everyone, listed, fault))
    if _has_rival_keys([pair for match in matches for pair in match.given]):
        fault = _("The answer list gives the same number different keys.")
        return [_refused(everyone, [entry for listed in lists for entry in listed], fault)]
    return matches


def _could_be_swapped(series: list[list[Numbered]]) -> bool:
    shapes = {tuple((question.number, question.is_choice) for question in questions) for questions in series}
    return len(shapes) < len(series)


def _series(items: list[Item]) -> list[list[Item]]:
    series: list[list[Item]] = []
    for item in items:
        last = series[-1][-1] if series else None
        order, before = order_of(item.number), order_of(last.number) if last else ()
        goes_on = isinstance(last, ListedKey) and isinstance(item, ListedKey) and _goes_on(last, item)
        if last and (order > before or goes_on):
            series[-1].append(item)
        else:
            series.append([item])
    return series


def _goes_on(last: ListedKey, entry: ListedKey) -> bool:
    """A question's key and its explanation are two entries, as are those of its parts."""
    if not entry.key and entry.number.startswith("("):
        return True
    return order_of(entry.number)[:1] == order_of(last.number)[:1] and not (entry.key and last.key)


def _by_number(questions: list[Numbered], entries: list[ListedKey]) -> Match:
    named = {order_of(question.number): question for question in questions}
    parts: dict[int, list[Numbered]] = defaultdict(list)
    for order, question in named.items():
        if len(order) == 2:
            parts[order[0]].append(question)
    with_keyed_parts = {order_of(entry.number)[:1] for entry in entries if "(" in entry.number}
    match = Match([])
    for entry in _with_blanks_joined(entries, named):
        order = order_of(entry.number)
        if entry.number.startswith("(") and len(parts) == 1 and order not in named:
            order = (*parts, *order)
        has_parts = len(order) == 1 and order[0] in parts
        if order in named and not (has_parts and entry.key and order not in with_keyed_parts):
            match.given.append((named[order], entry))
        elif has_parts:
            shared = _in_order(
                [named[order], *parts[order[0]]] if order in named else parts[order[0]], [entry]
            )
            match.given += shared.given
            match.left_over += shared.left_over
        else:
            match.left_over.append(entry)
    keyed = {question for question, _entry in match.given}
    sections = {question.headings_above for question in keyed}
    extra = [entry.number for entry in match.left_over if entry.key]
    match.touched = [q for q in questions if q.headings_above in sections or not keyed]
    missing = [question for question in match.touched if question.awaits_key and question not in keyed]
    # A list may be for the choice questions alone.
    if not any(q.is_choice for q in missing) and all(q.is_choice for q in keyed):
        match.touched, missing = [q for q in match.touched if q not in missing or extra], []
    if extra:
        match.fault = _("The answer list has keys for %(numbers)s, which match no question.")
        match.fault %= {"numbers": _some(extra)}
    elif _has_rival_keys(match.given):
        match.fault = _("The answer list gives the same number different keys.")
    elif missing:
        match.fault = _("The answer list has no key for %(numbers)s.")
        match.fault %= {"numbers": _some(question.number for question in missing)}
    return match


def _with_blanks_joined(entries: list[ListedKey], named: dict[tuple[int, ...], Numbered]) -> list[ListedKey]:
    """In `5．(1)甲 (2)乙` the brackets may name the blanks of one question, not questions of their own."""
    joined: list[ListedKey] = []
    for entry in entries:
        order = order_of(entry.number)
        if len(order) == 2 and order not in named and order[:1] in named:
            entry = replace(entry, number=str(order[0]), key=entry.key and f"({order[1]}){entry.key}")
            if entry.key and joined and joined[-1].number == entry.number and joined[-1].key:
                earlier = joined.pop()
                entry = replace(earlier, key=f"{earlier.key} {entry.key}")
        joined.append(entry)
    return joined


def _in_order(questions: list[Numbered], entries: list[ListedKey]) -> Match:
    """Keys without numbers, which can be placed only if there is one for each question or blank."""
    if len(questions) == 1:
        return Match(questions, [(questions[0], entry) for entry in entries])
    keys = [(key, entry) for entry in entries for key in single_keys(entry.key)]
    if not keys:
        return Match([], left_over=entries)
    groups = [(key, entry) for entry in entries for key in re.split("[；;]", entry.key) if key.strip("。 ")]
    if len(entries) < len(groups) < len(keys) and not all(key.isascii() for key, _entry in keys):
        # In 甲、乙；丙 the semicolons divide the questions.
        keys = groups
    waiting = [question for question in questions if not question.question.keys]
    candidates = [waiting, questions, [q for q in waiting if q.awaits_key]]
    if all(key.isascii() for key, _entry in keys):
        candidates.append([question for question in waiting if question.is_choice])
    for group in candidates:
        for counts in ([question.count_keys() for question in group], [1] * len(group)):
            if sum(counts) == len(keys):
                rest, match = iter(keys), Match(group, left_over=[e for e in entries if not e.key])
                for question, count in zip(group, counts, strict=True):
                    own = list(islice(rest, count))
                    key = "；".join(key for key, _entry in own)
                    match.given.append((question, replace(own[0][1], key=key, explanation="")))
                return match
    touched = waiting or questions
    return _refused(touched, entries, _count_fault(len(touched), len(keys)))


def _counted(match: Match) -> Match:
    """In a list, 甲、乙 for a lone blank may be the keys of two questions, one of which was not found."""
    if len(match.touched) == len(match.given) == 1 and not match.touched[0].is_choice:
        question, entry = match.given[0]
        count = len(single_keys(entry.key))
        if count > question.count_keys() and not re.search("示例|不唯一|即可", entry.key):
            match.fault = _count_fault(1, count)
    return match


def _has_rival_keys(given: list[tuple[Numbered, ListedKey]]) -> bool:
    keyed = {(question, entry.key) for question, entry in given if entry.key}
    return len({question for question, _key in keyed}) < len(keyed)


def _kinds_agree(match: Match) -> bool:
    return all(
        question.is_choice == bool(re.match(r"[（(]?[A-Ja-j]", entry.key))
        for question, entry in match.given
        if entry.key
    )


def _refused(questions: list[Numbered], entries: list[ListedKey], fault: str) -> Match:
    return Match(questions, left_over=entries, fault=fault)


def _count(entries: list[ListedKey]) -> int:
    return sum(bool(entry.key) for entry in entries)


def _count_fault(questions: int, keys: int) -> str:
    message = _("Keys in the answer list: %(keys)d. Questions: %(questions)d.")
    return message % {"keys": keys, "questions": questions}


def _unnamed_section_fault() -> str:
    return _("The numbers start again, and the answer list does not say which section it means.")


def _some(numbers: Iterable[str]) -> str:
    listed = list(dict.fromkeys(numbers))
    return ", ".join(listed[:8]) + "…" * (len(listed) > 8)
