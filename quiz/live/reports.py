"""How the room did, over the questions whose key was revealed."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from quiz.classes.figures import ClassFigures, discrimination
from quiz.live.models import Game, Item, Player, Vote
from quiz.live.scores import Match, Standings, match_of, standings_of


@dataclass
class Paper:
    player: Player
    # The votes that count, by the item's id.
    votes: dict[int, Vote]
    points: int

    @cached_property
    def score(self) -> int:
        return sum(vote.marks or 0 for vote in self.votes.values())

    def marks_on(self, item: Item) -> int:
        return (self.votes[item.pk].marks or 0) if item.pk in self.votes else 0


@dataclass
class ItemReport:
    item: Item
    # Of those who voted on it: a pupil who came late did not get it wrong.
    papers: list[Paper]

    @property
    def share(self) -> float | None:
        marks = [paper.marks_on(self.item) for paper in self.papers]
        return statistics.fmean(marks) / self.item.full_marks if marks else None

    @cached_property
    def discrimination(self) -> float | None:
        return discrimination([p.marks_on(self.item) for p in self.papers], [p.score for p in self.papers])


@dataclass
class Report(ClassFigures):
    items: list[Item]
    papers: list[Paper]
    match: Match
    standings: Standings

    @cached_property
    def full_marks(self) -> int:
        return sum(item.full_marks for item in self.items)

    @cached_property
    def compared(self) -> list[Item]:
        return [item for item in self.items if item.system_marks is not None]

    @cached_property
    def compared_marks(self) -> int:
        return sum(item.full_marks for item in self.compared)

    @cached_property
    def scores(self) -> list[int]:
        """Of those who voted at all."""
        return [paper.score for paper in self.papers if paper.votes]

    @cached_property
    def winners(self) -> set[int]:
        """The ids of the players who beat the system."""
        return {p.player.pk for p in self.papers if sum(map(p.marks_on, self.compared)) > self.match.system}

    @property
    def system_on_scale(self) -> int | None:
        return self.match.system if self.compared == self.items else None

    @cached_property
    def item_reports(self) -> list[ItemReport]:
        return [self.on(item) for item in self.items]

    def on(self, item: Item) -> ItemReport:
        return ItemReport(item, [paper for paper in self.papers if item.pk in paper.votes])


def game_report(game: Game) -> Report:
    votes: dict[int, dict[int, Vote]] = defaultdict(dict)
    for vote in Vote.objects.filter(item__game=game, marks__isnull=False):
        votes[vote.player_id][vote.item_id] = vote
    standings, players = standings_of(game), game.players.select_related("user").in_bulk()
    papers = [
        Paper(players[s.player_id], votes[s.player_id], s.points)
        for s in standings.players
        if s.player_id in players
    ]
    items = game.items.exclude(class_marks=None).select_related("question", "prediction")
    return Report(list(items), papers, match_of(game), standings)
