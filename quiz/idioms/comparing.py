"""Two to four idioms side by side."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_

from django.db.models import Q

from quiz.idioms.models import ConfusableGroup, Idiom
from quiz.idioms.queries import find_entry

# Well past what can be compared, so that the page can say that there are too many.
MOST_READ = 12
_JOINED = re.compile("(?<=^.{4})[和与與跟及或](?=.{4}$)")
_ASKING_THE_DIFFERENCE = re.compile(
    "(?:之[间間])?(?:的|有什[么麼]|有何)?(?:[区區][别別]|差[别別异異]|不同|辨析)(?:是什[么麼]|在哪[里裡]?)?$"
)


@dataclass(frozen=True)
class Comparison:
    # Each idiom, with what a group says sets it apart.
    columns: list[tuple[Idiom, dict[str, str] | None]]
    group: ConfusableGroup | None
    # What the entries say of each other.
    differences: list[dict[str, str]]

    @property
    def is_one_group(self) -> bool:
        """Whether what the group says of all its members is true of these."""
        return all(note for _, note in self.columns)


def named_idioms(query: str) -> tuple[list[Idiom], list[str]]:
    """The entries that a list such as `大相径庭 南辕北辙` names, and the words that have none."""
    found, unknown = [], []
    for run in re.findall(r"[^\W\da-zA-Z_]+(?:[，,][^\W\da-zA-Z_]+)*", query)[:MOST_READ]:
        # Some idioms have a comma of their own.
        whole = find_entry(run.replace(",", "，"))
        for word in [run] if whole else _words_of(run):
            if entry := whole or find_entry(word):
                found.append(entry)
            elif len(word) > 1:
                unknown.append(word)
    return list(dict.fromkeys(found)), unknown


def _words_of(run: str) -> list[str]:
    """As in `大相径庭，南辕北辙` or `大相径庭和南辕北辙的区别`. An idiom may itself end in 不同."""
    listed = _JOINED.sub("，", run)
    if not re.search("[，,]", listed):
        listed = _JOINED.sub("，", _ASKING_THE_DIFFERENCE.sub("", run))
    return re.split("[，,]", listed)[:MOST_READ]


def groups_with(idioms: Iterable[str]) -> list[ConfusableGroup]:
    return list(ConfusableGroup.objects.filter(reduce(or_, (Q(idioms__contains=f" {i} ") for i in idioms))))


def compare(idioms: list[Idiom]) -> Comparison:
    texts = {idiom.text for idiom in idioms}
    overlaps = [(len(texts.intersection(group.idioms.split())), group) for group in groups_with(texts)]
    shared, group = max(overlaps, key=lambda pair: pair[0], default=(0, None))
    group = group if shared > 1 else None
    notes = {member["idiom"]: member for member in group.members} if group else {}
    differences = {
        frozenset([idiom.text, note["idiom"]]): note
        for idiom in reversed(idioms)
        for note in idiom.synonyms
        if note["idiom"] in texts
    }
    return Comparison([(idiom, notes.get(idiom.text)) for idiom in idioms], group, list(differences.values()))
