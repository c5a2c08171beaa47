from django.http import HttpResponse
from django.shortcuts import render

from quiz.accounts.access import Request, current_user
from quiz.practice.models import Answer, Mode
from quiz.practice.scores import everyone_by_mode, first_attempts, leader, scores_by


def scoreboard(request: Request) -> HttpResponse:
    learner = current_user(request)
    answers = first_attempts(learner) if learner else Answer.objects.none()
    mine, peers, everyone = scores_by(answers, "mode"), everyone_by_mode(answers), everyone_by_mode()
    context = {
        "mine": [(mode.label, mine[mode], peers.get(mode)) for mode in Mode if mode in mine],
        "everyone": [
            (mode.label, everyone[mode]) for mode in Mode if mode in everyone and everyone[mode].answers
        ],
        "leader": leader(answers),
    }
    return render(request, "practice/scoreboard.html", context)
