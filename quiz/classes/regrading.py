"""Correcting a key or the weights. Everyone is marked again, the system too, and no answer changes."""

import json
from collections.abc import Collection, Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from quiz.classes.limits import MAX_ACCEPTED
from quiz.classes.models import Assignment, Item, Response
from quiz.classes.notebook import note_results
from quiz.problems.keys import Key, is_accepted
from recommender.problems import MAX_IDIOM_LENGTH


def correct_key(item: Item, key: Key) -> int:
    """Returns how many pupils' marks changed."""
    _check_size(key)
    with transaction.atomic():
        assignment = _lock(item)
        changed = _set_key(item, key)
    note_results(assignment, timezone.now())
    return changed


def accept_typed(item: Item, typed: list[str]) -> int:
    """Returns how many pupils' marks changed."""
    with transaction.atomic():
        assignment = _lock(item)
        changed = _set_key(item, key_accepting(item.key, typed))
    note_results(assignment, timezone.now())
    return changed


def key_accepting(key: list[list[str]], typed: list[str]) -> list[list[str]]:
    """The key with whatever it lacks of a typed answer. An empty text leaves its blank alone."""
    if any(len(idiom) > MAX_IDIOM_LENGTH for idiom in typed):
        raise ValidationError(_("An answer has at most %(limit)d characters.") % {"limit": MAX_IDIOM_LENGTH})
    wider = [
        accepted if not idiom or is_accepted(accepted, idiom) else [*accepted, idiom]
        for accepted, idiom in zip(key, typed, strict=True)
    ]
    _check_size(wider)
    return wider


def explain(item: Item, explanation: str, explanation_en: str) -> None:
    item.explain(explanation, explanation_en, explained_key=item.key)


@transaction.atomic
def set_weights(assignment: Assignment, weights: Mapping[int, int], by_blank: Collection[int]) -> None:
    """Both go by the items' numbers. `by_blank` are those whose blanks are marked one by one."""
    Assignment.objects.locked(assignment.pk)
    items = list(assignment.items.select_related("question", "prediction"))
    for item in items:
        item.weight = weights[item.number]
        blanks = typed_blanks(item.key) if item.number in by_blank else None
        if blanks != item.blanks:
            item.blanks = blanks
            _regrade(item)
    Item.objects.bulk_update(items, ["weight"])
    assignment.full_marks = sum(item.worth for item in items)
    assignment.save(update_fields=["full_marks"])


def typed_blanks(key: Key) -> int | None:
    """How many blanks are written in, where there are several."""
    return len(key) if isinstance(key, list) and len(key) > 1 else None


def _lock(item: Item) -> Assignment:
    assignment = Assignment.objects.locked(item.assignment_id)
    item.refresh_from_db()
    return assignment


def _check_size(key: Key) -> None:
    if isinstance(key, list) and any(len(accepted) > MAX_ACCEPTED for accepted in key):
        raise ValidationError(_("A blank accepts at most %(limit)d idioms.") % {"limit": MAX_ACCEPTED})


def _set_key(item: Item, key: Key) -> int:
    item.key = key
    item.assignment.attempts.update(is_noted=False)
    return sum(not response.attempt.is_replaced for response in _regrade(item))


def _regrade(item: Item) -> list[Response]:
    """Save the item's key and way of marking. Returns the responses whose mark changed."""
    item.mark_system()
    item.save(update_fields=["key", "blanks", "system_correct", "system_blanks_correct"])
    responses = list(item.responses.select_related("attempt").defer("attempt__layout"))
    marks = {text: item.mark(json.loads(text)) for text in {json.dumps(r.choice) for r in responses}}
    changed = [r for r in responses if (r.correct, r.blanks_correct) != marks[json.dumps(r.choice)]]
    for response in changed:
        response.correct, response.blanks_correct = marks[json.dumps(response.choice)]
    item.responses.bulk_update(changed, ["correct", "blanks_correct"])
    return changed
