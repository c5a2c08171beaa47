"""What happens to a history when a guest logs in, or its owner downloads or deletes it."""

from typing import Any

from django.db.models import F
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from quiz.accounts.export import exporting
from quiz.accounts.guests import guest_merging
from quiz.accounts.models import User
from quiz.practice.models import Answer, Goal, Plan
from quiz.practice.tallies import remove_from_tallies


@receiver(guest_merging)
def take_over_history(guest: User, user: User, **kwargs: Any) -> None:
    _keep_earlier_first_attempts(guest, user)
    guest.rounds.update(learner=user)
    guest.answers.update(learner=user)
    guest.reports.exclude(question__in=user.reports.values("question")).update(learner=user)
    _merge_memories(guest, user)
    for model in (Plan, Goal):
        if not model.objects.filter(learner=user).exists():
            model.objects.filter(learner=guest).update(learner=user)


@receiver(pre_delete, sender=User)
def withdraw_from_tallies(instance: User, **kwargs: Any) -> None:
    remove_from_tallies(instance.answers.filter(is_first=True))


@receiver(exporting)
def export_history(user: User, **kwargs: Any) -> dict[str, Any]:
    answers = user.answers.order_by("pk").values(
        *("answered_at", "mode", "choice", "correct", "is_first", "is_disputed", "system_correct"),
        shown=F("question__content"),
        key=F("step__key"),
        system_choice=F("prediction__choice"),
        model=F("prediction__model_version"),
    )
    memories = user.memories.order_by("pk")
    idioms = memories.values("hits", "misses", "in_list", "is_taught", "due", text=F("idiom__text"))
    reports = user.reports.values("reason", "comment", "created_at", shown=F("question__content"))
    plans = Plan.objects.filter(learner=user).values("exam", "date")
    goals = Goal.objects.filter(learner=user).values("study_list")
    parts = {"answers": answers, "idioms": idioms, "reports": reports, "plans": plans, "goals": goals}
    return {name: list(rows) for name, rows in parts.items()}


def _keep_earlier_first_attempts(guest: User, user: User) -> None:
    firsts = Answer.objects.filter(learner__in=[guest, user], is_first=True, problem__isnull=False)
    seen, repeats = set(), []
    for answer in firsts.order_by("answered_at"):
        if answer.problem_id in seen:
            repeats.append(answer)
        seen.add(answer.problem_id)
    remove_from_tallies(repeats)
    Answer.objects.filter(pk__in=[answer.pk for answer in repeats]).update(is_first=False)


def _merge_memories(guest: User, user: User) -> None:
    guest.memories.exclude(idiom__in=user.memories.values("idiom")).update(learner=user)
    for theirs in guest.memories.all():
        mine = user.memories.get(idiom=theirs.idiom_id)
        mine.hits += theirs.hits
        mine.misses += theirs.misses
        mine.in_list |= theirs.in_list
        mine.is_taught |= theirs.is_taught
        if theirs.due and (mine.due is None or theirs.due < mine.due):
            mine.card, mine.due, mine.stability = theirs.card, theirs.due, theirs.stability
        mine.save()
