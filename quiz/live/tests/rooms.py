"""A game with one question of each form, and ways to play it."""

import re
import uuid

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from quiz.classes.tests import papers
from quiz.live.models import Game

CLOZE, COHERENCE, WRITTEN, PASSAGE, COMBINATION = papers.PROBLEMS[:5]
TWO_BLANKS = ({"text": "只有____地练习，上台时才能____。"}, [["持之以恒"], ["得心应手", "游刃有余"]])
RECALL = ({"text": "画蛇____足", "task": "complete"}, [["添"]])
PLAIN = ({"question": "哪个成语含贬义？", "options": ["雪中送炭", "半途而废"]}, 1)
PROSE = ({"question": "哪项有误？", "options": ["卧薪尝胆的是勾践。", "纸上谈兵的是赵云。"]}, 1)
EVERY_FORM = [CLOZE, COHERENCE, WRITTEN, PASSAGE, COMBINATION, TWO_BLANKS, RECALL, PLAIN]
EXPLANATION = "这是答案的解析。"


def url(name, *things):
    return reverse(f"live:{name}", args=[getattr(thing, "pk", thing) for thing in things])


def rules(**fields):
    usual = {"title": "第一课", "seconds": 0, "team_count": 0, "shows_leaderboard": "on", "count": 10}
    return usual | {"form_token": uuid.uuid4()} | fields


def words(response):
    """What a reader sees."""
    return " ".join(re.sub("<rt>.*?</rt>|<[^>]+>", " ", response.text).split())


class Room:
    def __init__(self, teacher, game):
        self.teacher, self.pk, self.code = teacher, game.pk, game.code

    @classmethod
    def open(cls, teacher, problem_set, **fields):
        response = teacher.post(url("from_set", problem_set), rules(**fields))
        assert response.status_code == 302, response.context["form"].errors
        return cls(teacher, Game.objects.latest("pk"))

    @property
    def game(self):
        return Game.objects.get(pk=self.pk)

    @property
    def stage(self):
        return self.game.stage_at(timezone.now())

    def join(self, name, client=None, **fields):
        client = client or Client()
        client.reply = client.post(url("join", self.code), {"name": name, **fields})
        client.player = self.game.players.filter(user=client.session.get("_auth_user_id")).first()
        return client

    def crowd(self, size):
        return [self.join(f"学生{number}") for number in range(size)]

    def press(self, **fields):
        return self.teacher.post(url("projector", self) + "?seen=", {"stage": self.stage} | fields)

    def go_to(self, phase):
        """The projector's scene at the next stage of that phase."""
        while True:
            scene = self.press(move="next")
            if scene.context["phase"] == phase:
                return scene
            assert not self.game.is_finished and not scene.context["error"]

    def vote(self, client, choice, **fields):
        sent = {"choice": choice} if isinstance(choice, int) else {"typed": choice}
        return client.post(url("play", self) + "?seen=", sent | {"number": self.game.number} | fields)

    def poll(self, clients, choices):
        for client, choice in zip(clients, choices, strict=False):
            assert "error" not in self.vote(client, choice).context

    def phone(self, client):
        return client.get(url("play", self))

    def projector(self):
        return self.teacher.get(url("projector", self))
