from datetime import datetime

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from quiz.classes.limits import MAX_NAME_LENGTH
from quiz.prepared import prepared
from quiz.problems.keys import NO_CHOICE
from quiz.problems.models import ProblemCopy

CODE_LENGTH = 6


class Phase(models.TextChoices):
    """What the projector shows. Each question goes from VOTING to STANDINGS."""

    LOBBY = "lobby"
    VOTING = "voting"
    VOTES = "votes"
    SYSTEM = "system"
    KEY = "key"
    STANDINGS = "standings"
    FINISHED = "finished"


class Countdown(models.IntegerChoices):
    NONE = 0, _("None: I close each vote")
    TEN = 10, _("10 seconds")
    TWENTY = 20, _("20 seconds")
    THIRTY = 30, _("30 seconds")
    MINUTE = 60, _("1 minute")
    TWO_MINUTES = 120, _("2 minutes")
    FOUR_MINUTES = 240, _("4 minutes")


class Team(models.IntegerChoices):
    DRAGONS = 1, _("Dragons")
    TIGERS = 2, _("Tigers")
    CRANES = 3, _("Cranes")
    HORSES = 4, _("Horses")
    PANDAS = 5, _("Pandas")
    PHOENIXES = 6, _("Phoenixes")
    MONKEYS = 7, _("Monkeys")
    RABBITS = 8, _("Rabbits")


class GameQuerySet(models.QuerySet["Game"]):
    def running(self) -> "GameQuerySet":
        return self.exclude(code=None)

    def locked(self, pk: int) -> "Game":
        """A fresh copy. All writes to a game take turns on this one lock, whichever server makes them."""
        return self.select_for_update(no_key=True).get(pk=pk)


class Game(models.Model):
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="games")
    title = models.CharField(_("Title"), max_length=200)
    # None once the game has finished, so that another can have it.
    code = models.CharField(max_length=CODE_LENGTH, unique=True, null=True)  # noqa: DJ001
    question_count = models.PositiveSmallIntegerField()
    form_token = models.UUIDField(unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    seconds = models.PositiveSmallIntegerField(_("Countdown"), choices=Countdown, default=Countdown.NONE)
    team_count = models.PositiveSmallIntegerField(
        _("Teams"), choices=[(0, _("No teams")), *((count, count) for count in Team.values[1:])], default=0
    )
    shows_leaderboard = models.BooleanField(_("Show the top five"), default=True)
    counts_speed = models.BooleanField(_("Quicker answers earn more points"), default=False)
    is_locked = models.BooleanField(default=False)

    # The present question, from 1, and how many times it has been put to the vote.
    number = models.PositiveSmallIntegerField(default=0)
    ballot = models.PositiveSmallIntegerField(default=0)
    # Read it through `phase_at`.
    phase = models.CharField(max_length=12, choices=Phase, default=Phase.LOBBY)
    moved_at = models.DateTimeField()
    closes_at = models.DateTimeField(null=True)
    # Counts the other changes that phones must show, such as a corrected key.
    revision = models.PositiveIntegerField(default=0)

    objects = GameQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("live:projector", args=[self.pk])

    @property
    def is_finished(self) -> bool:
        return self.phase == Phase.FINISHED

    @property
    def is_at_last_question(self) -> bool:
        return self.number == self.question_count

    @property
    def has_standings(self) -> bool:
        return self.shows_leaderboard or bool(self.team_count)

    @property
    def teams(self) -> list[Team]:
        return list(Team)[: self.team_count]

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:]}" if self.code else ""

    def phase_at(self, now: datetime) -> Phase:
        """A countdown ends by the clock, so nothing has to run to close the vote."""
        is_over = self.phase == Phase.VOTING and self.closes_at is not None and self.closes_at <= now
        return Phase.VOTES if is_over else Phase(self.phase)

    def stage_at(self, now: datetime) -> str:
        """Names the point that the game has reached. No game comes to the same point twice."""
        return f"{self.number}.{self.ballot}.{self.phase_at(now)}"

    def present_item(self) -> "Item":
        return self.item(self.number)

    def item(self, number: int) -> "Item":
        return _item(self.pk, number)[0]

    def revise(self) -> None:
        Game.objects.filter(pk=self.pk).update(revision=models.F("revision") + 1)


class Item(ProblemCopy):
    """One question of a game, copied with its key when the game was made."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="items", db_index=False)
    # What the majority scored. None until the key is revealed.
    class_marks = models.PositiveSmallIntegerField(null=True)
    # None until the system has answered, and where it has no way to.
    system_marks = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("game", "number", name="one_game_item_per_number")]

    def __str__(self) -> str:
        return f"{self.game_id}/{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("live:item", args=[self.game_id, self.number])

    @property
    def is_revealed(self) -> bool:
        return self.class_marks is not None

    @property
    def full_marks(self) -> int:
        return len(self.question.form.marks(self.key, NO_CHOICE))


class Player(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="players", db_index=False)
    # None for a guest who has been cleaned up: the teacher's report keeps their line.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="players")
    name = models.CharField(_("Name"), max_length=MAX_NAME_LENGTH)
    team = models.PositiveSmallIntegerField(_("Team"), choices=Team, null=True)
    is_removed = models.BooleanField(default=False)
    # Whether the next to join under this name takes the place over, with its score.
    is_vacant = models.BooleanField(default=False)
    # Names the browser for which joining made a guest, in case the reply with its cookie is lost.
    browser = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("game", "user", name="one_player_per_user"),
            models.UniqueConstraint("game", "name", name="one_player_per_name"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def username(self) -> str:
        """Empty for one who gave only a name."""
        return self.user.username if self.user and not self.user.is_guest else ""


class Vote(models.Model):
    """A player's choice in one ballot. Their latest on a question counts."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="votes", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="votes")
    ballot = models.PositiveSmallIntegerField()
    choice = models.JSONField()
    cast_at = models.DateTimeField()
    # The phone's own clock in milliseconds, which orders its taps. None without JavaScript.
    tapped = models.BigIntegerField(null=True)
    # What each mark is worth if speed counts.
    worth = models.PositiveSmallIntegerField()
    # None until the key is revealed, and for a vote that a later ballot replaced.
    marks = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("item", "player", "ballot", name="one_vote_per_ballot")]

    def __str__(self) -> str:
        return f"{self.player_id}: {self.choice}"


@prepared
def _item(game_id: int, number: int) -> models.QuerySet[Item]:
    return Item.objects.filter(game=game_id, number=number).select_related("question", "prediction")
