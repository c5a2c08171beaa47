"""The running scores: the class against the system, the players and the teams."""

import statistics
from dataclasses import dataclass
from functools import cached_property

from django.db.models import F, Sum

from quiz.live.models import Game, Team

NAMED = 5


@dataclass(frozen=True)
class Match:
    """Over the revealed questions that the system answered."""

    majority: int
    system: int


@dataclass(frozen=True)
class Standing:
    # Equal points share a rank.
    rank: int
    player_id: int
    name: str
    team: int | None
    marks: int
    # The marks, weighed by speed if that counts.
    points: int


@dataclass(frozen=True)
class TeamStanding:
    name: str
    size: int
    # The members' mean, so that a larger team has no advantage.
    points: float


@dataclass(frozen=True)
class Standings:
    game: Game
    # From the most points.
    players: list[Standing]

    @cached_property
    def named(self) -> list[Standing]:
        return [standing for standing in self.players[:NAMED] if standing.points]

    @property
    def level_with_last_named(self) -> int:
        return sum(
            standing.points == self.named[-1].points for standing in self.players[NAMED:] if self.named
        )

    @cached_property
    def teams(self) -> list[TeamStanding]:
        points = {team: [s.points for s in self.players if s.team == team] for team in self.game.teams}
        teams = [
            TeamStanding(str(Team(t).label), len(p), statistics.fmean(p)) for t, p in points.items() if p
        ]
        return sorted(teams, key=lambda team: -team.points)

    def of(self, player_id: int) -> Standing | None:
        return next((standing for standing in self.players if standing.player_id == player_id), None)


def match_of(game: Game) -> Match:
    compared = game.items.filter(class_marks__isnull=False, system_marks__isnull=False)
    marks = list(compared.values_list("class_marks", "system_marks"))
    return Match(sum(ours or 0 for ours, _ in marks), sum(theirs or 0 for _, theirs in marks))


def standings_of(game: Game) -> Standings:
    marks = F("votes__marks")
    rows = game.players.filter(is_removed=False).values_list("pk", "name", "team")
    totals = rows.annotate(
        right=Sum(marks, default=0),
        points=Sum(marks * F("votes__worth") if game.counts_speed else marks, default=0),
    )
    # Among equals, different players come first after each question.
    ordered = sorted(totals, key=lambda row: (-row[-1], hash((row[0], game.number))))
    points = [row[-1] for row in ordered]
    return Standings(game, [Standing(points.index(row[-1]) + 1, *row) for row in ordered])
