"""The mistake notebook and its schedule."""

from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Greatest
from fsrs import Card, Rating, Scheduler

from quiz.accounts.models import User
from quiz.compatibility.finder import names_moved_from
from quiz.idioms.queries import entries_for
from quiz.practice.models import Memory
from quiz.prepared import insert, prepared
from quiz.problems.forms import Shape, form_of
from quiz.problems.keys import Choice, Key

# One short step: a missed idiom returns after the next round, not in the middle of this one.
SCHEDULER = Scheduler(learning_steps=[timedelta(minutes=10)], relearning_steps=[timedelta(minutes=10)])
# An idiom is mastered when fsrs expects it to be remembered for this many days.
MASTERED_STABILITY = 21

__getattr__ = names_moved_from(__name__)


def missed_memories(learner: User) -> QuerySet[Memory]:
    return learner.memories.filter(misses__gt=0)


def due_memories(learner: User, now: datetime) -> QuerySet[Memory]:
    """An idiom that was only ever answered rightly in a quiz needs no review."""
    return learner.memories.filter(Q(misses__gt=0) | Q(is_taught=True) | Q(in_list=True), due__lte=now)


def remember(learner: User, shape: Shape, key: Key, choice: Choice, now: datetime) -> None:
    """Update the learner's record with each idiom that the question tested. `now` is in UTC."""
    outcomes = form_of(shape).outcomes(key, choice)
    entries = entries_for(outcomes)
    memories = {m.idiom_id: m for m in _memories(learner.pk, [idiom.pk for idiom in entries.values()])}
    for text, idiom in entries.items():
        memory = memories.setdefault(idiom.pk, Memory(learner_id=learner.pk, idiom_id=idiom.pk))
        card = Card.from_dict(memory.card) if memory.card else Card(card_id=idiom.pk)
        card, _ = SCHEDULER.review_card(card, Rating.Good if outcomes[text] else Rating.Again, now)
        memory.earlier_card = memory.card
        _set_card(memory, card)
        memory.hits += outcomes[text]
        memory.misses += not outcomes[text]
    for memory in memories.values():
        if memory.pk:
            memory.save()
    insert(Memory, (memory for memory in memories.values() if not memory.pk))


def retract(learner: User, shape: Shape, key: Key, choice: Choice) -> None:
    """Take back the hits and misses that `remember` counted under a key that proved wrong."""
    outcomes = form_of(shape).outcomes(key, choice)
    for text, idiom in entries_for(outcomes).items():
        count = "hits" if outcomes[text] else "misses"
        learner.memories.filter(idiom=idiom).update(**{count: Greatest(F(count) - 1, 0)})


def forget(learner: User, shape: Shape, key: Key, choice: Choice, answered_at: datetime) -> None:
    """Undo `remember`: the counts, and the schedule of each idiom that has not been tested since."""
    retract(learner, shape, key, choice)
    for memory in learner.memories.filter(
        idiom__in=entries_for(form_of(shape).outcomes(key, choice)).values()
    ):
        if memory.card and Card.from_dict(memory.card).last_review == answered_at:
            _set_card(memory, Card.from_dict(memory.earlier_card) if memory.earlier_card else None)
            memory.save()


def _set_card(memory: Memory, card: Card | None) -> None:
    memory.card, memory.due = (card.to_dict(), card.due) if card else (None, None)
    memory.stability = (card and card.stability) or 0


@prepared
def _memories(learner_id: int, idiom_ids: list[int]) -> QuerySet[Memory]:
    return Memory.objects.filter(learner=learner_id, idiom__in=idiom_ids)
