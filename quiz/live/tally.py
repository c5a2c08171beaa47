"""Counting the votes on one question: by option, or by what was typed into each blank."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from quiz.live.models import Item, Vote
from quiz.problems.forms import Piece
from quiz.problems.keys import Choice, is_accepted, standard_spellings
from quiz.problems.labels import CIRCLED

# More typed answers than this, over all blanks, could not be read from the back of a room.
MOST_GROUPS_SHOWN = 6
FEWEST_GROUPS_SHOWN = 3


@dataclass
class Group:
    """An option, or a typed answer in all its spellings, and who gave it."""

    piece: Piece
    is_right: bool
    is_system: bool
    votes: list[Vote] = field(default_factory=list)
    # How many gave it in the first ballot.
    first_count: int = 0


@dataclass
class Part:
    """What is marked by itself: a question with options, or one blank."""

    label: str
    # The options in order, or the typed answers from the commonest.
    groups: list[Group]
    most_shown: int
    # Those who did not know, or left this blank empty.
    passes: list[Vote] = field(default_factory=list)

    @property
    def shown(self) -> list[Group]:
        return self.groups[: self.most_shown]

    @property
    def others(self) -> int:
        return sum(len(group.votes) for group in self.groups[self.most_shown :])

    @cached_property
    def leaders(self) -> list[Group]:
        most = max((len(group.votes) for group in self.groups), default=0)
        return [group for group in self.groups if most and len(group.votes) == most]

    @property
    def is_won(self) -> bool:
        """A tie scores only if it is between right answers."""
        return bool(self.leaders) and all(group.is_right for group in self.leaders)


@dataclass
class Tally:
    parts: list[Part]
    # Each player's latest.
    votes: list[Vote]
    was_repeated: bool

    @property
    def class_marks(self) -> int:
        return sum(part.is_won for part in self.parts)


def tally_of(item: Item) -> Tally:
    """It knows which groups are right, so before the reveal it is only for the teacher's screen."""
    votes = list(
        item.votes.filter(player__is_removed=False).select_related("player").order_by("ballot", "player")
    )
    latest, first = latest_votes(votes), [vote for vote in votes if vote.ballot == 1]
    if item.question.shape.choice_count:
        parts = [_by_option(item, latest, first)]
    else:
        parts = [_by_spelling(item, blank, latest, first) for blank in range(len(item.key))]
    return Tally(parts, latest, was_repeated=len(first) < len(votes))


def latest_votes(by_ballot: Iterable[Vote]) -> list[Vote]:
    return list({vote.player_id: vote for vote in by_ballot}.values())


def _by_option(item: Item, latest: list[Vote], first: list[Vote]) -> Part:
    groups = [
        Group(
            piece,
            is_right=index == item.key,
            is_system=index == _system_choice(item),
            votes=[vote for vote in latest if vote.choice == index],
            first_count=sum(vote.choice == index for vote in first),
        )
        for index, piece in enumerate(item.question.form.options)
    ]
    return Part("", groups, len(groups))


def _by_spelling(item: Item, blank: int, latest: list[Vote], first: list[Vote]) -> Part:
    typed = {vote.pk: vote.choice[blank] for vote in [*latest, *first]}
    standard = standard_spellings(typed.values())
    spelling = {pk: standard[text] for pk, text in typed.items()}
    system, form = _system_choice(item), item.question.form
    groups: dict[str, Group] = {}
    for vote in latest:
        if text := spelling[vote.pk]:
            if text not in groups:
                groups[text] = Group(
                    Piece("", text),
                    is_right=is_accepted(item.key[blank], vote.choice[blank]),
                    is_system=bool(system) and form.chosen_idioms(system)[blank] == text,
                    first_count=sum(spelling[earlier.pk] == text for earlier in first),
                )
            groups[text].votes.append(vote)
    return Part(
        CIRCLED[blank] if form.numbers_blanks else "",
        sorted(groups.values(), key=lambda group: -len(group.votes)),
        max(FEWEST_GROUPS_SHOWN, MOST_GROUPS_SHOWN // len(item.key)),
        passes=[vote for vote in latest if not spelling[vote.pk]],
    )


def _system_choice(item: Item) -> Choice:
    return item.prediction.choice if item.prediction else []
