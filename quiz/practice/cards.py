"""The cards on which a lesson teaches its new idioms."""

from datetime import datetime, timedelta

from django.db import transaction

from quiz.idioms.models import Idiom
from quiz.practice.models import Round
from quiz.practice.rounds import take_turn

# For an idiom that no question goes on to test.
FIRST_REVIEW = timedelta(days=1)


@transaction.atomic
def finish_card(round_: Round, number: int, idiom: Idiom | None, now: datetime) -> None:
    """From now on the idiom is reviewed, even if the learner never misses it."""
    take_turn(round_.learner)
    if idiom:
        memory, _ = round_.learner.memories.get_or_create(idiom=idiom)
        memory.is_taught, memory.due = True, memory.due or now + FIRST_REVIEW
        memory.save()
    Round.objects.filter(pk=round_.pk, cards_seen=number - 1).update(cards_seen=number)
    round_.refresh_from_db(fields=["cards_seen"])
